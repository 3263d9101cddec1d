// Sets up OpenTelemetry's SDK from the standard variables.
import { hostname } from "node:os";
import { setImmediate, setTimeout } from "node:timers/promises";
import {
  context,
  DiagLogLevel,
  diag,
  ProxyTracerProvider,
  propagation,
  type TextMapPropagator,
  trace,
} from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { CompositePropagator, W3CBaggagePropagator, W3CTraceContextPropagator } from "@opentelemetry/core";
import {
  defaultResource,
  detectResources,
  envDetector,
  type Resource,
  resourceFromAttributes,
} from "@opentelemetry/resources";
import { BasicTracerProvider } from "@opentelemetry/sdk-trace-base";
import type { Logger } from "../../base/logger.ts";
import { processorFor, sparingly } from "./export.ts";
import type { Tracing } from "./hooks.ts";
import { logFields } from "./scope.ts";
import { secretMasking } from "./secrets.ts";
import { destinationsIn, namesIn } from "./settings.ts";
import { runTracer, traceRequest, traceWebhook } from "./spans.ts";

/** Within the time that a pod has to exit after the operator's own grace period. */
const FLUSH_MS = 2000;

/** Stands in for the provider, which cannot be made until the operator's name is known. */
let claimed: ProxyTracerProvider | undefined;

/** Throws if the variables cannot be used. That leaves room for an SDK of the author's, which may speak gRPC. */
export function prepare(): void {
  destinationsIn(process.env);
  claimGlobalTracer();
}

/** Has no effect if the process has an SDK already, as from `node --import`. */
function claimGlobalTracer(): void {
  const proxy = new ProxyTracerProvider();
  if (!claimed && trace.setGlobalTracerProvider(proxy)) claimed = proxy;
}

export function startTracing(operatorName: string, log: Logger): Tracing {
  claimGlobalTracer();
  const proxy = claimed;
  claimed = undefined;
  const hooks = { runs: runTracer(), request: traceRequest, webhook: traceWebhook, logFields };
  if (!proxy) {
    log.info("Tracing through the OpenTelemetry SDK that this process already has");
    return { ...hooks, stop: async () => {} };
  }
  const provider = providerFor(operatorName, log);
  proxy.setDelegate(provider);
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  propagation.setGlobalPropagator(new CompositePropagator({ propagators: propagators(log) }));
  return { ...hooks, stop: () => flush(provider, log) };
}

function providerFor(operatorName: string, log: Logger): BasicTracerProvider {
  const destinations = destinationsIn(process.env);
  // The rest of a URL may hold a token.
  log.info("Exporting traces", {
    to: destinations.map((to) => (to.type === "otlp" ? new URL(to.url).origin : to.type)),
  });
  const warn = sparingly((message) => log.warn(`OpenTelemetry: ${message}`));
  const ignore = (): void => {};
  diag.setLogger(
    { error: warn, warn, info: ignore, debug: ignore, verbose: ignore },
    { logLevel: DiagLogLevel.WARN, suppressOverrideMessage: true },
  );
  // The specification ignores its case, and the SDK does not.
  process.env.OTEL_TRACES_SAMPLER &&= process.env.OTEL_TRACES_SAMPLER.trim().toLowerCase();
  return new BasicTracerProvider({
    resource: resourceFor(operatorName, log),
    spanProcessors: [secretMasking, ...destinations.map((destination) => processorFor(destination, log))],
  });
}

function resourceFor(operatorName: string, log: Logger): Resource {
  const given = detectResources({ detectors: [envDetector] });
  const listed = process.env.OTEL_RESOURCE_ATTRIBUTES ?? "";
  const wasRead =
    Object.keys(given.attributes).some((key) => key !== "service.name") || /^\s*(service\.name=[^,]*)?$/.test(listed);
  if (!wasRead)
    log.warn("OTEL_RESOURCE_ATTRIBUTES is ignored. Write key=value,key=value, and percent-encode any other , or =.");
  const defaults = resourceFromAttributes({ "service.name": operatorName, "service.instance.id": hostname() });
  return defaultResource().merge(defaults).merge(given);
}

function propagators(log: Logger): TextMapPropagator[] {
  return namesIn(process.env.OTEL_PROPAGATORS, "tracecontext,baggage").flatMap((name): TextMapPropagator[] => {
    if (name === "tracecontext") return [new W3CTraceContextPropagator()];
    if (name === "baggage") return [new W3CBaggagePropagator()];
    if (name !== "none")
      log.warn(`"${name}" in OTEL_PROPAGATORS is ignored. There are tracecontext, baggage and none.`);
    return [];
  });
}

async function flush(provider: BasicTracerProvider, log: Logger): Promise<void> {
  // Runs that have just been aborted still have to end their spans.
  await setImmediate();
  const ended = (): boolean => true;
  const inTime = await Promise.race([
    provider.shutdown().then(ended, ended),
    setTimeout(FLUSH_MS, false, { ref: false }),
  ]);
  if (!inTime) log.warn(`The collector did not take the last spans within ${FLUSH_MS / 1000}s.`);
}
