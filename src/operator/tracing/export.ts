// Sends spans in the background. The SDK's queue is bounded, so a collector in trouble costs only spans.
import { ExportResultCode } from "@opentelemetry/core";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import {
  BatchSpanProcessor,
  ConsoleSpanExporter,
  SimpleSpanProcessor,
  type SpanExporter,
  type SpanProcessor,
} from "@opentelemetry/sdk-trace-base";
import type { Logger } from "../../base/logger.ts";
import type { Collector, Destination } from "./settings.ts";

const QUIET_MS = 600_000;
const MOST_MESSAGES = 10;

export function processorFor(destination: Destination, log: Logger): SpanProcessor {
  if (destination.type === "console") return new SimpleSpanProcessor(new ConsoleSpanExporter());
  return new BatchSpanProcessor(exporterTo(destination, log));
}

/** Passes on each kind of message once in ten minutes, and only a few kinds. */
export function sparingly(say: (message: string) => void): (message: string) => void {
  const said = new Set<string>();
  let since = 0;
  return (message) => {
    if (performance.now() - since > QUIET_MS) {
      said.clear();
      since = performance.now();
    }
    const kind = String(message).replace(/\d+/g, "");
    if (said.has(kind) || said.size >= MOST_MESSAGES) return;
    said.add(kind);
    say(message);
  };
}

function exporterTo({ url, protocol }: Collector, log: Logger): SpanExporter {
  const exporter = new (protocol === "http/json" ? JsonExporter : ProtobufExporter)({ url });
  const { origin } = new URL(url);
  let hasWarned = false;
  const warn = sparingly((cause) => {
    hasWarned = true;
    log.warn(`Cannot send spans to ${origin}, so they are dropped: ${cause}`);
  });
  return {
    shutdown: () => exporter.shutdown(),
    export: (spans, done) =>
      exporter.export(spans, ({ code, error }) => {
        // When every address of a name refuses, the error has only a code.
        if (code === ExportResultCode.FAILED) warn(error?.message || String((error as NodeJS.ErrnoException)?.code));
        else if (hasWarned) {
          hasWarned = false;
          log.info(`Spans reach ${origin} again.`);
        }
        // The processor would only log the failure again, and stop waiting for the other batches at shutdown.
        done({ code: ExportResultCode.SUCCESS });
      }),
  };
}
