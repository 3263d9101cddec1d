// Where spans go. The SDK reads the other variables itself, but it would answer a bad endpoint by sending to localhost,
// and a bad header by dropping it or quoting it in an error.
import { validateHeaderName, validateHeaderValue } from "node:http";
import { parseKeyPairsIntoRecord } from "@opentelemetry/core";

const OTLP = "OTEL_EXPORTER_OTLP";
const DEFAULT_ENDPOINT = "http://localhost:4318";

export interface Collector {
  readonly type: "otlp";
  readonly url: string;
  readonly protocol: "http/protobuf" | "http/json";
}

export type Destination = Collector | { readonly type: "console" };

export function destinationsIn(env: NodeJS.ProcessEnv): Destination[] {
  return namesIn(env.OTEL_TRACES_EXPORTER, "otlp").map((type) => {
    if (type === "console") return { type };
    if (type !== "otlp") throw new Error(`OTEL_TRACES_EXPORTER has "${type}". Set it to otlp, console or none.`);
    for (const name of [`${OTLP}_HEADERS`, `${OTLP}_TRACES_HEADERS`]) checkHeaders(name, env[name]);
    return { type, url: urlIn(env), protocol: protocolIn(env) };
  });
}

/** The items of a list, in lower case and each once. */
export function namesIn(list: string | undefined, fallback: string): string[] {
  return [...new Set((list?.trim() || fallback).toLowerCase().match(/[^,\s]+/g))];
}

/** The variable for traces wins over the one for all signals. */
function settingIn(env: NodeJS.ProcessEnv, suffix: string): { name: string; value: string | undefined } {
  const name = env[`${OTLP}_TRACES_${suffix}`]?.trim() ? `${OTLP}_TRACES_${suffix}` : `${OTLP}_${suffix}`;
  return { name, value: env[name]?.trim() || undefined };
}

function urlIn(env: NodeJS.ProcessEnv): string {
  const { name, value = DEFAULT_ENDPOINT } = settingIn(env, "ENDPOINT");
  const url = URL.canParse(value) ? new URL(value) : undefined;
  // It is not quoted, since it may hold a password.
  if (url?.protocol !== "http:" && url?.protocol !== "https:")
    throw new Error(`${name} is not an HTTP or HTTPS URL. Write it like http://collector:4318.`);
  if (name === `${OTLP}_ENDPOINT`) url.pathname = url.pathname.replace(/\/?$/, "/v1/traces");
  return url.href;
}

function protocolIn(env: NodeJS.ProcessEnv): Collector["protocol"] {
  const { name, value = "http/protobuf" } = settingIn(env, "PROTOCOL");
  const protocol = value.toLowerCase();
  if (protocol === "http/protobuf" || protocol === "http/json") return protocol;
  throw new Error(
    `${name} is "${value}", and this operator speaks only http/protobuf and http/json. ` +
      "Choose one of those, and give the collector's HTTP port, which is usually 4318.",
  );
}

function checkHeaders(name: string, list = ""): void {
  for (const [index, entry] of list.split(",").entries()) {
    if (!entry.trim()) continue;
    const [header = "", value = ""] = Object.entries(parseKeyPairsIntoRecord(entry))[0] ?? [];
    try {
      validateHeaderName(header);
      validateHeaderValue(header, value);
    } catch {
      throw new Error(
        `Entry ${index + 1} of ${name} is not a header. Write name=value, with the value percent-encoded.`,
      );
    }
  }
}
