// All that an operator holds of tracing until its environment asks for traces. The rest of this folder is reached only
// through the `import()` below, and is bundled as a file of its own. That file has its own copy of whatever it imports,
// so `instanceof` does not work across it.
import { messageOf } from "../../base/errors.ts";
import type { Logger } from "../../base/logger.ts";
import type { Tracing } from "./hooks.ts";

const loadSdk = (): Promise<typeof import("./sdk.ts")> => import("./sdk.ts");

/** The specification's default would have every operator export to localhost, so a destination must be named. */
export function asksForTraces(env: NodeJS.ProcessEnv): boolean {
  const setting = (name: string): string => env[`OTEL_${name}`]?.trim().toLowerCase() ?? "";
  if (setting("SDK_DISABLED") === "true" || setting("TRACES_EXPORTER") === "none") return false;
  return ["TRACES_EXPORTER", "EXPORTER_OTLP_ENDPOINT", "EXPORTER_OTLP_TRACES_ENDPOINT"].some(setting);
}

/** A bundle calls this before the author's modules load, or a tracer that they take at once would never record. */
export async function prepareTracing(): Promise<void> {
  try {
    if (asksForTraces(process.env)) (await loadSdk()).prepare();
  } catch {
    // `tracingFor` meets the same failure, and has a log to report it in.
  }
}

/** A mistake in the variables does not stop the operator: they are often set for all pods, by someone else. */
export async function tracingFor(operatorName: string, log: Logger): Promise<Tracing | undefined> {
  if (!asksForTraces(process.env)) return undefined;
  try {
    return (await loadSdk()).startTracing(operatorName, log);
  } catch (error) {
    log.error(`Traces are off. ${messageOf(error)}`);
    return undefined;
  }
}
