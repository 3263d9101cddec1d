import type { LogFields } from "../../base/logger.ts";
import type { RequestTracer } from "../../client/http/http-backend.ts";
import type { RunTracer } from "../../controller/loop/run-tracer.ts";
import type { WebhookTracer } from "../../webhook/server.ts";

/** What a process calls when traces are on. */
export interface Tracing {
  readonly runs: RunTracer;
  readonly request: RequestTracer;
  readonly webhook: WebhookTracer;
  /** The ids of the span that the caller is in, if any. */
  logFields(): LogFields;
  /** Sends the last spans, within a time limit. It never rejects. */
  stop(): Promise<void>;
}
