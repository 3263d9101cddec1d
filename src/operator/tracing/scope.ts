// The run or webhook call that code is part of. Whatever a run starts inherits its context, and some of that lasts for
// days, such as a watch that it opened on demand. So a context counts only for as long as its work goes on.
import { type Context, context, createContextKey, type Span, TraceFlags, trace } from "@opentelemetry/api";
import type { LogFields } from "../../base/logger.ts";

const SCOPE = createContextKey("trimtab scope");

export interface Scope {
  /** The Secrets that it has come across. Undefined once it has ended. */
  secrets: Set<object> | undefined;
}

export function scopeIn(parent: Context): Scope | undefined {
  return parent.getValue(SCOPE) as Scope | undefined;
}

export function withScope(parent: Context, span: Span, scope: Scope): Context {
  return trace.setSpan(parent, span).setValue(SCOPE, scope);
}

/** The active span, unless its work is over. */
export function currentSpan(): Span | undefined {
  const active = context.active();
  const span = trace.getSpan(active);
  if (!span || span.isRecording()) return span;
  const scope = scopeIn(active);
  // A span that was not sampled cannot tell whether it has ended.
  return (scope ? scope.secrets : !(span.spanContext().traceFlags & TraceFlags.SAMPLED)) ? span : undefined;
}

export function logFields(): LogFields {
  const ids = currentSpan()?.spanContext();
  return ids ? { trace_id: ids.traceId, span_id: ids.spanId } : {};
}
