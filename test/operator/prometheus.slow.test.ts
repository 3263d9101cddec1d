// A real Prometheus scrapes a built operator as its generated ServiceMonitor says, and runs its rules and dashboard.
import { readFileSync } from "node:fs";
import { get } from "node:https";
import { join } from "node:path";
import { ConfigMap } from "trimtab/kinds";
import { eventually } from "trimtab/testing";
import { expect, type TestContext, test, vi } from "vitest";
import { createAuthority, createServingCertificate } from "../../src/base/certificates.ts";
import { installFor } from "../../src/manifests/install.ts";
import { freePort } from "../../src/testing/control-plane/ports.ts";
import { kill, spawnTethered } from "../../src/testing/control-plane/tether.ts";
import { tempProject, trimtab, writeFiles } from "../support/cli.ts";
import { installed } from "../support/installed-metrics.ts";
import { uniqueName } from "../support/scene.ts";
import { Thing } from "../support/things.ts";
import { lacksTools, tool } from "../support/tools.ts";

const DAY_MS = 86_400_000;

const SOURCE = `
import { once } from "node:events";
import { defineController, defineOperator, defineWebhook, TerminalError } from "trimtab";
import { ConfigMap } from "trimtab/kinds";
import { Thing } from "./things.ts";

const things = defineController(Thing, {
  owns: [ConfigMap],
  async reconcile({ spec }, ctx) {
    if (spec.text === "stalled") throw new TerminalError("Refused", "On purpose.");
    if (spec.text === "failing") throw new Error("On purpose.");
    await ctx.apply(ConfigMap, { data: { text: spec.text } });
  },
});
const slow = defineController(Thing, {
  name: "slow",
  status: "none",
  concurrency: 1,
  async reconcile({ spec }, ctx) {
    if (spec.text === "hanging") await once(ctx.signal, "abort");
  },
});
export default defineOperator({
  name: "${uniqueName()}",
  controllers: [things, slow],
  webhooks: [defineWebhook(Thing, { validate() {} })],
  install: { serviceMonitor: true, alerts: true, dashboard: true, args: ["--graceful-shutdown-timeout=1ms"] },
});`;

/** Writes a certificate for 90 days into a folder, as cert-manager's Secret would be mounted. */
async function mountCertificate(folder: string, host: string, daysOld = 0) {
  const validForMs = 90 * DAY_MS;
  vi.setSystemTime(Date.now() - daysOld * DAY_MS);
  try {
    const authority = await createAuthority({ name: "test", validForMs });
    const { cert, key } = await createServingCertificate(authority, { hosts: [host], validForMs });
    writeFiles(folder, { "ca.crt": authority.cert, "tls.crt": cert, "tls.key": key });
  } finally {
    vi.useRealTimers();
  }
}

/** What the Prometheus Operator makes of a monitor's endpoint. Each Secret is a folder in `secrets`. */
function scrapeConfigOf(endpoint, secrets: string, url: string, labels: object) {
  const { scheme, path, honorLabels, authorization, tlsConfig } = endpoint;
  const fileOf = ({ name, key }) => join(secrets, name, key);
  return {
    job_name: JSON.stringify(labels),
    scheme,
    metrics_path: path,
    honor_labels: honorLabels,
    authorization: authorization && { type: authorization.type, credentials_file: fileOf(authorization.credentials) },
    tls_config: {
      insecure_skip_verify: tlsConfig.insecureSkipVerify,
      server_name: tlsConfig.serverName,
      ca_file: tlsConfig.ca && fileOf(tlsConfig.ca.secret),
    },
    static_configs: [{ targets: [new URL(url).host], labels }],
  };
}

/** The same rules, with a fifth of a second for each minute that they look back, and no wait before they fire. */
function hurried({ groups }) {
  const faster = (expr: string) => expr.replace(/\b(\d+)m\b/g, (_, minutes) => `${minutes * 200}ms`);
  return {
    groups: groups.map(({ name, rules }) => ({
      name,
      rules: rules.map((rule) => ({ ...rule, expr: faster(rule.expr), for: undefined })),
    })),
  };
}

async function startPrometheus(t: TestContext, folder: string, scrapeConfigs: object[], rules: object) {
  const global = { scrape_interval: "500ms", scrape_timeout: "500ms", evaluation_interval: "250ms" };
  const config = { global, rule_files: ["rules.yaml"], scrape_configs: scrapeConfigs };
  writeFiles(folder, { "prometheus.yaml": JSON.stringify(config), "rules.yaml": JSON.stringify(rules) });
  const address = `127.0.0.1:${await freePort()}`;
  const args = ["--config.file=prometheus.yaml", "--storage.tsdb.path=data", `--web.listen-address=${address}`];
  const child = spawnTethered(await tool("prometheus"), [...args, "--log.level=error"], {
    cwd: folder,
    stdio: ["ignore", "ignore", "inherit"],
  });
  t.onTestFinished(() => kill(child));
  return async (path: string, parameters = {}) => {
    const reply = await (await fetch(`http://${address}/api/v1/${path}?${new URLSearchParams(parameters)}`)).json();
    expect(reply, JSON.stringify(parameters)).toMatchObject({ status: "success" });
    return reply.data;
  };
}

test.skipIf(lacksTools("prometheus"))("Prometheus scrapes an install, fills its dashboard, and alerts", async (t) => {
  const project = tempProject({
    "src/operator.ts": SOURCE,
    "src/things.ts": readFileSync("test/support/things.ts", "utf8"),
  });
  for (const ended of await Promise.all(["build", "manifests"].map((command) => trimtab(project, [command]))))
    expect(ended).toMatchObject({ code: 0 });
  const operator = (await import(join(project, "src/operator.ts"))).default;
  const { cluster, namespace, objectOf, endpoint, token, start } = await installed(t, operator);
  const client = cluster.client.with({ namespace });
  const [verifying] = installFor(operator["~definition"], { certManager: true }).find(
    ({ kind }) => kind.kind === "ServiceMonitor",
  ).object.spec.endpoints;

  // The leader makes its own certificate, and the standby has one as from cert-manager.
  const secrets = join(project, "secrets");
  const [metricsFolder, webhookFolder] = [join(secrets, verifying.tlsConfig.ca.secret.name), join(secrets, "webhook")];
  const { name, key } = endpoint.authorization.credentials;
  writeFiles(secrets, { [`${name}/${key}`]: token });
  await mountCertificate(metricsFolder, verifying.tlsConfig.serverName);
  await mountCertificate(webhookFolder, "localhost");
  const webhooks = ["--enable-webhooks", "--webhook-bind-address=127.0.0.1:0", `--webhook-cert-dir=${webhookFolder}`];
  const bundle = join(project, "dist/operator.mjs");
  const leader = await start({ bundle, args: webhooks });
  await eventually(() => leader.logs.some(({ msg }) => msg === "Reconciling"));
  const standby = await start({ bundle, args: [`--metrics-cert-dir=${metricsFolder}`] });

  const job = objectOf("Service").metadata.name;
  const rules = objectOf("PrometheusRule").spec;
  const scrapeConfigs = [
    scrapeConfigOf(endpoint, secrets, leader.url, { job, pod: "leader" }),
    scrapeConfigOf(verifying, secrets, standby.url, { job, pod: "standby" }),
    scrapeConfigOf({ ...endpoint, authorization: undefined }, secrets, leader.url, { pod: "no token" }),
    scrapeConfigOf(verifying, secrets, leader.url, { pod: "impostor" }),
  ];
  const api = await startPrometheus(t, project, scrapeConfigs, hurried(rules));
  const query = async (text: string) => (await api("query", { query: text })).result;
  const firing = async () => [...new Set((await query("ALERTS")).map(({ metric }) => metric.alertname))].sort();
  const create = (name: string, metadata = {}) =>
    client.create(Thing, { metadata: { name, ...metadata }, spec: { text: name } });

  await create("fine");
  const port = leader.logs.find(({ msg }) => msg === "Serving webhooks")?.port;
  const { path } = objectOf("ValidatingWebhookConfiguration").webhooks[0].clientConfig.service;
  get(`https://127.0.0.1:${port}${path}`, { rejectUnauthorized: false, agent: false }, (response) => response.resume());
  await eventually(async () => {
    const targets = (await api("targets")).activeTargets;
    expect(
      Object.fromEntries(targets.map(({ labels, health, lastError }) => [labels.pod, lastError || health])),
    ).toEqual({
      leader: "up",
      standby: "up",
      "no token": expect.stringContaining("401"),
      impostor: expect.stringContaining("x509"),
    });
  });

  const dashboard = JSON.parse(readFileSync(join(project, "config/grafana/dashboard.json"), "utf8"));
  expect(dashboard).toMatchObject(JSON.parse(Object.values(objectOf("ConfigMap").data)[0]));
  const { value: defaultJob } = dashboard.templating.list.find(({ name }) => name === "job").current;
  const queries = dashboard.panels.flatMap(({ targets }) =>
    targets.map(({ expr }) => expr.replaceAll("$job", defaultJob).replaceAll("$__rate_interval", "1m")),
  );
  const expressions = [...queries, ...rules.groups[0].rules.map(({ expr }) => expr)];
  const selectors = new Set(expressions.flatMap((expr) => expr.match(/\w+\{.*?\}/g)));
  expect(selectors.size).toBeGreaterThan(20);
  for (const each of [...selectors, ...queries])
    await eventually(async () => expect(await query(each), each).not.toEqual([]));
  await eventually(async () => {
    const ready = (await query(queries[0])).find(({ metric }) => metric.state === "ready");
    expect([ready.value[1], await firing()]).toEqual(["1", []]);
  });

  await mountCertificate(webhookFolder, "localhost", 85);
  for (const text of ["hanging", "stalled", "failing"]) await create(text);
  await create("paused", { annotations: { "trimtab.dev/paused": "true" } });
  const fired = new Set<string>();
  const troubles = rules.groups[0].rules.map(({ alert }) => alert).filter((alert) => alert !== "OperatorHasNoLeader");
  await eventually(
    async () => {
      await client.patch(ConfigMap, "fine", { data: { text: "a rival's" } });
      await client.patch(Thing, "failing", { metadata: { annotations: { poke: uniqueName() } } });
      for (const alert of await firing()) fired.add(alert);
      // A scrape that times out on a busy machine is a moment without a leader.
      expect([...fired]).toEqual(expect.arrayContaining(troubles));
    },
    { interval: 200 },
  );

  await Promise.all([standby.kill(), leader.kill()]);
  await eventually(async () => expect(await firing()).toEqual(["OperatorHasNoLeader"]));
});
