// The spans of runs, requests and webhook calls. They hold names, codes and reasons, and never a message, a query or a
// body, since any of those may quote a Secret. The message is in the log, under the same trace id.
import {
  type Attributes,
  context,
  propagation,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  SpanStatusCode,
  trace,
} from "@opentelemetry/api";
import { valueAt } from "../../base/json.ts";
import type { RequestTracer } from "../../client/http/http-backend.ts";
import type { RunResult, RunTracer } from "../../controller/loop/run-tracer.ts";
import { isSecret } from "../../object/kind.ts";
import type { Route, WebhookTracer } from "../../webhook/server.ts";
import { currentSpan, type Scope, withScope } from "./scope.ts";
import { noteSecret, noteSecretsAmong, OWN_TRACER } from "./secrets.ts";
import { type LastRun, triggerOf } from "./triggers.ts";

const startSpan = (name: string, kind: SpanKind, attributes: Attributes, parent = context.active()): Span =>
  trace.getTracer(OWN_TRACER).startSpan(name, { kind, attributes }, parent);

function fail(span: Span, type: string, message = type): void {
  span.setAttribute("error.type", type).setStatus({ code: SpanStatusCode.ERROR, message });
}

export function runTracer(): RunTracer {
  const lastRuns = new WeakMap<object, LastRun>();
  return {
    onResult: noteSecretsAmong,
    async run({ definition, resource, memory, causes, now }, runOnce): Promise<RunResult | undefined> {
      if (!resource) return context.with(ROOT_CONTEXT, runOnce);
      const { kind } = definition.kind;
      const { name, namespace, uid, generation, deletionTimestamp } = resource.metadata;
      const metadata = { name, uid, generation, deletionTimestamp };
      const last = lastRuns.get(memory);
      const attributes = {
        "k8s.namespace.name": namespace,
        "trimtab.controller": definition.name,
        "trimtab.kind": kind,
        "trimtab.name": name,
        "trimtab.generation": generation,
        "trimtab.trigger": triggerOf({ kind, metadata, causes, last, isRequeueDue: memory.isRequeueDue(now) }),
        "trimtab.causes": causes.length > 0 ? [...causes] : undefined,
      };
      // The queue may have been set going from inside another run, so the active context is not the parent.
      const span = startSpan(`reconcile ${kind}`, SpanKind.INTERNAL, attributes, ROOT_CONTEXT);
      const scope: Scope = { secrets: new Set(isSecret(definition.kind) ? [resource] : []) };
      const close = (): void => {
        scope.secrets = undefined;
      };
      let result: RunResult | undefined;
      try {
        result = await context.with(withScope(ROOT_CONTEXT, span, scope), runOnce);
        if (!result) return undefined;
        lastRuns.set(memory, { metadata, outcome: result.outcome.type });
        describeEnding(span, result, memory.isPaused);
        const { traceId, spanId } = span.spanContext();
        return { ...result, logFields: { trace_id: traceId, span_id: spanId } };
      } finally {
        span.end();
        // After a time-out, the author's function may still log and make spans.
        Promise.resolve(result?.settled).then(close, close);
      }
    },
  };
}

function describeEnding(span: Span, { outcome, writes, nextRunInMs }: RunResult, isPaused: boolean): void {
  span.setAttributes({
    "trimtab.outcome": isPaused && outcome.type !== "failed" ? "paused" : outcome.type,
    "trimtab.reason": outcome.type === "done" ? undefined : outcome.reason,
    "trimtab.writes": writes.length,
    "trimtab.next_run_ms": nextRunInMs && Math.round(nextRunInMs),
  });
  if (outcome.type === "failed" || outcome.type === "stalled") fail(span, outcome.error.name, outcome.reason);
}

export const traceRequest: RequestTracer = (request, wire, server, resends) => {
  const { verb, kind, namespace, name, subresource, patchType } = request;
  // The attempt before may have been made while its run was still going.
  if (resends > 0) for (const header of propagation.fields()) delete wire.headers[header];
  if (verb === "watch" || !currentSpan()) return undefined;
  if (isSecret(kind)) noteSecret(request.body);
  const { hostname, port, protocol } = new URL(server);
  const subject = request.path ? "discovery" : kind.kind + (subresource ? `/${subresource}` : "");
  const span = startSpan(`${patchType === "apply" ? "apply" : verb} ${subject}`, SpanKind.CLIENT, {
    "http.request.method": wire.method,
    "http.request.resend_count": resends || undefined,
    "server.address": hostname,
    "server.port": Number(port) || (protocol === "https:" ? 443 : 80),
    "url.path": wire.path.split("?", 1)[0],
    "k8s.namespace.name": kind.scope === "Namespaced" ? namespace : undefined,
    "trimtab.name": name,
  });
  propagation.inject(trace.setSpan(context.active(), span), wire.headers);
  return (status, failure) => {
    const error = failure as (Error & { code?: number }) | undefined;
    const code = status || (error?.name === "ApiError" ? error.code : undefined);
    span.setAttributes({ "http.response.status_code": code });
    // To ask for an object that is not there is routine.
    if (error && code !== 404) fail(span, code && code >= 400 ? String(code) : error.constructor.name);
    span.end();
  };
};

export const traceWebhook: WebhookTracer = async ({ path, request, response, route }, answerWith) => {
  const parent = propagation.extract(ROOT_CONTEXT, request.headers);
  const attributes = { "http.request.method": request.method, "url.path": path };
  const span = startSpan(`webhook ${path}`, SpanKind.SERVER, attributes, parent);
  const scope: Scope = { secrets: new Set() };
  try {
    await context.with(withScope(parent, span, scope), () => answerWith(described(route, span)));
  } finally {
    span.setAttribute("http.response.status_code", response.statusCode);
    if (response.statusCode >= 500) fail(span, String(response.statusCode));
    span.end();
    scope.secrets = undefined;
  }
};

/** A route that tells the span what it was asked, and what it answered. */
function described(route: Route, span: Span): Route {
  return {
    ...route,
    async answer(review, signal): Promise<unknown> {
      // Anyone who reaches the port can send anything.
      const asked = (...path: string[]): string | undefined => {
        const value = valueAt(review, ["request", ...path]);
        return typeof value === "string" && value ? value.slice(0, 253) : undefined;
      };
      span.setAttributes({
        "k8s.namespace.name": asked("namespace"),
        "trimtab.kind": asked("kind", "kind"),
        "trimtab.name": asked("name"),
        "trimtab.operation": asked("operation"),
      });
      noteSecretsAmong(["object", "oldObject"].map((field) => valueAt(review, ["request", field])));
      const reply = await route.answer(review, signal);
      const answered = (...path: string[]): unknown => valueAt(reply, ["response", ...path]);
      span.setAttributes({ "trimtab.allowed": answered("allowed") as boolean | undefined });
      if (answered("status", "code") === 500) fail(span, "InternalError");
      if (answered("result", "status") === "Failure") fail(span, "ConversionFailed");
      return reply;
    },
  };
}
