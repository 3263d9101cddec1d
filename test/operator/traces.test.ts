// A built operator, whose project has a newer OpenTelemetry API than Trimtab, exports to a receiver on loopback.
import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { request } from "node:https";
import { join } from "node:path";
import { ConfigMap, Secret } from "trimtab/kinds";
import { eventually, runOperator } from "trimtab/testing";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { sharedCluster } from "../support/cluster.ts";
import { startCollector } from "../support/collector.ts";
import { ROOT, scratchFolder, shell } from "../support/packed.ts";
import operator, { Lamp } from "./traced/operator.ts";

const PASSWORD = "hunter2&hunter3";
const [SERVER, CLIENT, ERROR] = [2, 3, 2];
const project = scratchFolder();
const bundle = join(project, "dist/operator.mjs");

beforeAll(async () => {
  cpSync(join(import.meta.dirname, "traced"), join(project, "src"), { recursive: true });
  mkdirSync(join(project, "node_modules/@opentelemetry"), { recursive: true });
  symlinkSync(ROOT, join(project, "node_modules/trimtab"));
  symlinkSync(join(ROOT, "node_modules/newer-opentelemetry-api"), join(project, "node_modules/@opentelemetry/api"));
  await shell(project, "node node_modules/trimtab/bin/trimtab.js build");
});

async function start(env: NodeJS.ProcessEnv, options: { bundle?: string; webhooks?: boolean } = {}) {
  const cluster = await sharedCluster();
  const namespace = await cluster.createNamespace();
  const running = await runOperator(cluster, operator, { bundle, namespaces: [namespace], env, ...options });
  onTestFinished(() => running.kill());
  const client = cluster.client.with({ namespace });
  const light = async (name: string) => {
    await client.create(Lamp, { metadata: { name }, spec: { colour: "red" } });
    await eventually(() => running.logs.some((line) => line.msg === "Reconciled" && line.name === name));
  };
  return { running, client, namespace, light };
}

function post(url: string, headers: Record<string, string>) {
  return new Promise((resolve, reject) => {
    const options = { method: "POST", headers, rejectUnauthorized: false, agent: false };
    request(url, options, (response) => resolve(response.resume().statusCode))
      .on("error", reject)
      .end(`not JSON: ${PASSWORD}`);
  });
}

test("runs, requests, webhook calls and the author's own spans make traces, which hold no Secret", async () => {
  const collector = await startCollector();
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    OTEL_BSP_SCHEDULE_DELAY: "10",
  };
  const { running, client, namespace, light } = await start(env, { webhooks: true });
  const named = (name: string) => collector.spans().filter((span) => span.name === name);
  const childrenOf = ({ spanId }) => collector.spans().filter(({ parentSpanId }) => parentSpanId === spanId);
  const runWith = (attributes: object) =>
    eventually(() => {
      const wanted = expect.objectContaining(attributes);
      return named("reconcile Lamp").find((span) => wanted.asymmetricMatch(span.attributes)) ?? false;
    });

  await light("desk");
  const first = await runWith({ "trimtab.trigger": "created" });
  expect(first.parentSpanId).toBeUndefined();
  expect(first.resource["service.name"]).toBe("lamp-operator");
  expect(first.attributes).toMatchObject({
    "k8s.namespace.name": namespace,
    "trimtab.name": "desk",
    "trimtab.outcome": "done",
  });
  const own = childrenOf(first).find(({ name }) => name === "switch on");
  expect(childrenOf(first).map(({ name }) => name)).toContain("patch Lamp/status");
  expect(childrenOf(own).find(({ name }) => name === "create ConfigMap")).toMatchObject({
    kind: CLIENT,
    traceId: first.traceId,
    attributes: { "url.path": `/api/v1/namespaces/${namespace}/configmaps`, "http.response.status_code": 201 },
  });
  const logged = (msg: string) => running.logs.find((line) => line.msg === msg);
  expect(logged("Switching on")).toMatchObject({ trace_id: first.traceId, span_id: own.spanId });
  expect(logged("Reconciled")).toMatchObject({ trace_id: first.traceId, span_id: first.spanId });
  expect(logged("Started")).not.toHaveProperty("trace_id");

  await client.delete(ConfigMap, "desk");
  await runWith({ "trimtab.trigger": "dependency-changed", "trimtab.causes": ["ConfigMap desk deleted"] });
  await client.create(Secret, { metadata: { name: "switch" }, stringData: { password: PASSWORD } });
  await runWith({ "trimtab.trigger": "dependency-changed", "trimtab.causes": ["Secret switch created"] });

  await client.patch(Lamp, "desk", { spec: { colour: "secret" } });
  const failed = await runWith({ "trimtab.trigger": "spec-changed", "trimtab.outcome": "failed" });
  expect(failed.status).toEqual({ code: ERROR, message: "ReconcileError" });
  expect(childrenOf(failed).find(({ name }) => name === "switch on")).toMatchObject({
    attributes: { "url.full": "https://switch.test/on?key=***" },
    status: { message: "The switch refused ***." },
  });
  await runWith({ "trimtab.trigger": "retry" });
  await client.patch(Lamp, "desk", { spec: { colour: "black" } });
  await runWith({ "trimtab.outcome": "stalled", "trimtab.reason": "NoLight" });

  await expect(client.patch(Lamp, "desk", { spec: { colour: "loud" } })).rejects.toThrow("That is no colour.");
  const denial = await eventually(
    () => collector.spans().find(({ attributes }) => attributes["trimtab.allowed"] === false) ?? false,
  );
  expect(denial).toMatchObject({ kind: SERVER, attributes: { "trimtab.operation": "UPDATE", "trimtab.name": "desk" } });
  expect(childrenOf(denial).map(({ name }) => name)).toEqual(["judge"]);
  expect(running.logs).toContainEqual(expect.objectContaining({ msg: "Judging", trace_id: denial.traceId }));
  const [traceId, parentSpanId] = ["ab".repeat(16), "cd".repeat(8)];
  const webhook = `${logged("Serving webhooks")?.url}${denial.attributes["url.path"]}`;
  expect(await post(webhook, { traceparent: `00-${traceId}-${parentSpanId}-01` })).toBe(400);

  await client.delete(Lamp, "desk");
  await runWith({ "trimtab.trigger": "deleted", "trimtab.outcome": "done" });
  await running.stop();
  expect(collector.spans()).toContainEqual(expect.objectContaining({ traceId, parentSpanId, kind: SERVER }));
  expect(named("list ConfigMap")).not.toEqual([]);
  expect(collector.spans().filter(({ kind, parentSpanId }) => kind === CLIENT && !parentSpanId)).toEqual([]);
  expect(Buffer.concat(collector.posts.map(({ body }) => body)).toString()).not.toMatch(/hunter|aHVudGVy/);
});

test("the last spans are sent at shutdown, as protobuf, and a collector that hangs holds up nothing", async () => {
  const collector = await startCollector();
  collector.answer = () => {};
  const { running, light } = await start({
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${collector.url}/spans`,
    OTEL_EXPORTER_OTLP_HEADERS: "authorization=Bearer%20hunter2",
    OTEL_EXPORTER_OTLP_TIMEOUT: "600000",
    OTEL_BSP_SCHEDULE_DELAY: "600000",
    OTEL_SERVICE_NAME: "lights",
  });
  await light("desk");
  expect(collector.posts).toEqual([]);
  await running.stop();
  expect(collector.posts).toMatchObject([
    { path: "/spans", headers: { authorization: "Bearer hunter2", "content-type": "application/x-protobuf" } },
  ]);
  // A span's name is its fifth field.
  expect(collector.posts[0].body.toString()).toMatch(/service\.name.*lights/s);
  expect(collector.posts[0].body.includes("\x2a\x0ereconcile Lamp")).toBe(true);
  expect(running.logs.map(({ msg }) => msg).slice(-2)).toEqual([expect.stringMatching(/last spans/), "Stopped"]);
  expect(JSON.stringify(running.logs)).not.toContain("hunter2");
});

test("a protocol that is not shipped is an error in the log, and the operator works without traces", async () => {
  const { url, posts } = await startCollector();
  const { running, light } = await start({ OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" });
  await light("desk");
  await running.stop();
  expect(running.logs.filter(({ level }) => level === "error").map(({ msg }) => msg)).toEqual([
    expect.stringMatching(/^Traces are off\. OTEL_EXPORTER_OTLP_PROTOCOL is "grpc".*http\/protobuf/),
  ]);
  expect(posts).toEqual([]);
});

test("a plan exports nothing", async () => {
  const { url, posts } = await startCollector();
  const { running, namespace, light } = await start({});
  await light("desk");
  await running.stop();
  const { kubeconfig } = await sharedCluster();
  const plan = `node dist/operator.mjs plan --kubeconfig=${kubeconfig} -- --namespace=${namespace}`;
  const output = await shell(project, plan, { OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_TRACES_EXPORTER: "otlp,console" });
  expect(output).toContain("1 unchanged");
  expect(output).not.toContain("switch on");
  expect(posts).toEqual([]);
});

test("a test's operator ignores the variables of the shell, and then needs none of the SDK", async () => {
  const { url, posts } = await startCollector();
  vi.stubEnv("OTEL_EXPORTER_OTLP_ENDPOINT", url);
  onTestFinished(() => void vi.unstubAllEnvs());
  const alone = join(project, "operator.mjs");
  cpSync(bundle, alone);
  const { running, light } = await start({}, { bundle: alone });
  await light("desk");
  await running.stop();
  expect(running.logs.filter((line) => line.trace_id || /traces/i.test(line.msg))).toEqual([]);
  expect(posts).toEqual([]);
  expect(readFileSync(join(project, "dist/operator-traces.mjs"), "utf8")).toContain("AsyncLocalStorage");
  expect(readFileSync(bundle, "utf8")).not.toMatch(/new [\w.]*AsyncLocalStorage|OTEL_BSP|trimtab\.trigger/);
});
