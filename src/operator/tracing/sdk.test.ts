// The real SDK and exporter, in this process.
import { context, diag, propagation, trace } from "@opentelemetry/api";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { afterEach, expect, test, vi } from "vitest";
import { startCollector } from "../../../test/support/collector.ts";
import { drain, failureOf, serve } from "../../../test/support/loopback-server.ts";
import { createLogger } from "../../base/logger.ts";
import { Pod, Secret } from "../../kinds/core.ts";
import { eventually } from "../../testing/eventually.ts";
import { prepare, startTracing } from "./sdk.ts";

afterEach(() => {
  for (const api of [diag, trace, context, propagation]) api.disable();
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

async function start(env: Record<string, string> = {}) {
  const collector = await startCollector();
  const base = { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, OTEL_EXPORTER_OTLP_PROTOCOL: "http/json" };
  for (const [name, value] of Object.entries({ ...base, ...env })) vi.stubEnv(name, value);
  const lines: string[] = [];
  const log = createLogger({ level: "info", format: "json", write: (line) => lines.push(JSON.parse(line).msg) });
  const tracing = startTracing("shop", log);
  const tracer = trace.getTracer("test");
  const inSpan = <T>(work: () => Promise<T>) =>
    tracer.startActiveSpan("work", (span) => work().finally(() => span.end()));
  return { collector, lines, tracing, tracer, inSpan };
}

test("each attempt is a span, whose id the server gets, and which has neither query nor message", async () => {
  const { collector, tracing, inSpan } = await start();
  const server = await serve(
    (_request, response, count) =>
      response
        .writeHead(count === 1 ? 429 : 403, { "retry-after": "0", "content-type": "application/json" })
        .end(JSON.stringify({ kind: "Status", message: "hunter2" })),
    { http1: true },
  );
  const backend = server.backend({ traceRequest: tracing.request });
  const ignore = async () => {};
  const command = { container: "db", command: ["login", "hunter2"], stdout: ignore, stderr: ignore };
  await inSpan(async () => {
    await failureOf(backend.send({ verb: "list", kind: Secret, query: { labelSelector: "key=hunter2" } }));
    await failureOf(backend.exec({ name: "db", namespace: "a" }, { ...command, signal: new AbortController().signal }));
  });
  await tracing.stop();

  const spans = collector.spans().slice(0, -1);
  expect(spans.map(({ name, attributes }) => `${name} ${attributes["error.type"]}`)).toEqual([
    "list Secret 429",
    "list Secret 403",
    "get Pod/exec 403",
  ]);
  expect(server.requests.map(({ headers }) => headers.traceparent)).toEqual(
    spans.map(({ traceId, spanId }) => `00-${traceId}-${spanId}-01`),
  );
  expect(JSON.stringify(spans)).not.toContain("hunter2");
});

test("a watch has no span, and neither has a request that outlives its span or never had one", async () => {
  const { collector, tracing, inSpan } = await start();
  const server = await serve((_request, response) => response.end());
  const backend = server.backend({ traceRequest: tracing.request });
  const get = () => backend.send({ verb: "get", kind: Pod, name: "a" }).catch(() => {});
  const late = await inSpan(async () => {
    await drain(await backend.watch({ verb: "watch", kind: Pod }));
    return context.bind(context.active(), get);
  });
  await late();
  await get();
  await tracing.stop();
  expect(collector.spans().map(({ name }) => name)).toEqual(["work"]);
  expect(server.requests.map(({ headers }) => headers.traceparent)).toEqual([undefined, undefined, undefined]);
});

test("takes the resource from the variables", async () => {
  const { collector, tracing, tracer } = await start({ OTEL_RESOURCE_ATTRIBUTES: "service.name=till,team=a%20b" });
  tracer.startSpan("work").end();
  await tracing.stop();
  expect(collector.spans()).toMatchObject([{ resource: { "service.name": "till", team: "a b" } }]);
});

test.for([
  ["OTEL_RESOURCE_ATTRIBUTES", "team"],
  ["OTEL_TRACES_SAMPLER", "sometimes"],
  ["OTEL_PROPAGATORS", "b3"],
])("says that it ignores %s=%s", async ([name, value]) => {
  const { lines, tracing } = await start({ [name]: value });
  await tracing.stop();
  expect(lines).toContainEqual(expect.stringContaining(name));
});

test("what the sampler leaves out is not sent, and the API server is told so", async () => {
  const { collector, tracing, inSpan } = await start({
    OTEL_TRACES_SAMPLER: "ParentBased_TraceIdRatio",
    OTEL_TRACES_SAMPLER_ARG: "0",
  });
  const server = await serve((_request, response) => response.end());
  const backend = server.backend({ traceRequest: tracing.request });
  await inSpan(() => backend.send({ verb: "get", kind: Pod, name: "a" }).catch(() => {}));
  await tracing.stop();
  expect(server.requests[0].headers.traceparent).toMatch(/^00-.*-00$/);
  expect(collector.posts).toEqual([]);
});

test("the console exporter prints, and sends nothing", async () => {
  const printed = vi.spyOn(console, "dir").mockImplementation(() => {});
  const { collector, tracing, tracer } = await start({ OTEL_TRACES_EXPORTER: "console" });
  tracer.startSpan("work").end();
  await tracing.stop();
  expect(printed.mock.calls).toMatchObject([[{ name: "work" }, {}]]);
  expect(collector.posts).toEqual([]);
});

test("a collector that keeps refusing is logged once, and so is its return", async () => {
  const { collector, lines, tracing, tracer } = await start({ OTEL_BSP_MAX_EXPORT_BATCH_SIZE: "1" });
  collector.answer = (response) => response.writeHead(collector.posts.length <= 10 ? 401 : 200).end();
  for (let count = 0; count < 20; count++) tracer.startSpan("work").end();
  await eventually(() => collector.posts.length === 20);
  await tracing.stop();
  expect(lines.slice(1)).toEqual([
    `Cannot send spans to ${collector.url}, so they are dropped: Unauthorized`,
    `Spans reach ${collector.url} again.`,
  ]);
});

test("a collector that is down is named in the log", async () => {
  const { collector, lines, tracing, tracer } = await start({ OTEL_EXPORTER_OTLP_TIMEOUT: "100" });
  collector.server.on("connection", (socket) => socket.resetAndDestroy());
  tracer.startSpan("work").end();
  await tracing.stop();
  expect(lines.slice(1)).toEqual([expect.stringContaining(`Cannot send spans to ${collector.url}`)]);
});

test("while a collector hangs, only a batch and a queue of spans are kept", async () => {
  const { collector, tracing, tracer } = await start();
  const held = [];
  collector.answer = (response) => held.push(response);
  for (let count = 0; count < 10_000; count++) tracer.startSpan("work").end();
  await eventually(() => held.length === 1);
  collector.answer = (response) => response.end();
  held[0].end();
  await tracing.stop();
  expect(collector.spans()).toHaveLength(512 + 2048);
});

test("an SDK that the process already has is used, whatever its protocol", async () => {
  const theirs = new InMemorySpanExporter();
  vi.stubEnv("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc");
  expect(prepare).toThrow("grpc");
  trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(theirs)] }));
  const { collector, tracing } = await start({ OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" });
  const call = { path: "/convert", request: { headers: {} }, response: { statusCode: 200 }, route: {} };
  await tracing.webhook(call, async () => {});
  await tracing.stop();
  expect(theirs.getFinishedSpans().map(({ name }) => name)).toEqual(["webhook /convert"]);
  expect(collector.posts).toEqual([]);
});
