// `trimtab plan` as a process, which is where the guard is up.
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { ConfigMap, Deployment } from "trimtab/kinds";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { runIn, tempProject, trimtab, writeFiles } from "../support/cli.ts";
import { sharedCluster } from "../support/cluster.ts";
import { listen } from "../support/loopback-server.ts";
import { podTemplate, writesOfPlans } from "../support/planning.ts";
import { Thing } from "../support/things.ts";

const cluster = await sharedCluster();

const IMPORTS = `
  import { execFile, execSync, fork, spawnSync } from "node:child_process";
  import { createSocket } from "node:dgram";
  import { Resolver } from "node:dns/promises";
  import { once } from "node:events";
  import http from "node:http";
  import http2 from "node:http2";
  import { connect } from "node:net";
  import tls from "node:tls";
  import { promisify } from "node:util";
  import { Worker } from "node:worker_threads";
  import { createClient, defineController, defineKind, defineOperator, z } from "trimtab";
  import { ConfigMap, Deployment } from "trimtab/kinds";
  const Thing = defineKind({ group: "${Thing.group}", version: "v1", kind: "Thing" });
  const port = Number(process.env.TCP_PORT);
  const url = "http://127.0.0.1:" + port;`;

/** A project, its resources, and an outside service that counts whoever calls. */
async function scene(source: string, names: string[]) {
  const namespace = await cluster.createNamespace();
  const client = cluster.client.with({ namespace });
  await Promise.all(names.map((name) => client.create(Thing, { metadata: { name }, spec: {} })));
  const name = `plan-${namespace}`;
  const folder = tempProject({ "src/operator.ts": `${IMPORTS}\nconst name = "${name}";\n${source}` });
  const { port, sockets } = await listen(createServer());
  const datagrams: unknown[] = [];
  const udp = createSocket("udp4").on("message", (message) => datagrams.push(message));
  await once(udp.bind(0, "127.0.0.1"), "listening");
  onTestFinished(() => void udp.close());
  const env = { KUBECONFIG: cluster.kubeconfig, TCP_PORT: `${port}`, UDP_PORT: `${udp.address().port}` };
  return {
    name,
    namespace,
    client,
    folder,
    plan: (args: string[], more = {}, flags = ["--", `--namespace=${namespace}`]) =>
      trimtab(folder, ["plan", ...args, ...flags], { ...env, ...more }),
    planBuilt: (args: string[], more = {}) =>
      runIn(folder, process.execPath, ["dist/operator.mjs", "plan", ...args, "--", `--namespace=${namespace}`], {
        ...env,
        ...more,
      }),
    calls: () => sockets.length + datagrams.length + Number(existsSync(join(folder, "ran"))),
  };
}

const CALLS = {
  fetch: "fetch(url)",
  unawaited: "void fetch(url)",
  http: "once(http.get(url), 'response')",
  net: "once(connect(port, '127.0.0.1').end('hello'), 'close')",
  unheard: "void connect(port, '127.0.0.1')",
  tls: "once(tls.connect({ port, host: '127.0.0.1' }), 'secureConnect')",
  http2: "once(http2.connect(url), 'connect')",
  udp: "new Promise((done) => createSocket('udp4').send('hello', Number(process.env.UDP_PORT), '127.0.0.1', done))",
  dns: "((dns) => (dns.setServers(['127.0.0.1:' + process.env.UDP_PORT]), dns.resolve4('a.test')))(new Resolver())",
  exec: "promisify(execFile)('touch', ['ran'])",
  shell: "execSync('touch ran')",
  sync: "spawnSync('touch', ['ran'])",
  fork: "fork('-e', ['fs.writeFileSync(`ran`, ``)'])",
  worker: "once(new Worker('require(`fs`).writeFileSync(`ran`, ``)', { eval: true }), 'exit')",
  client: "createClient().create(ConfigMap, { metadata: { name: 'leaked', namespace } })",
};

test("no call of a reconcile gets out, and each one marks its resource, though the code catches it", async () => {
  const calls = Object.entries(CALLS).map(([name, call]) => `${name}: async (namespace) => ${call}`);
  const {
    plan,
    calls: count,
    client,
  } = await scene(
    `const calls = { ${calls.join(",\n")} };
    const things = defineController(Thing, {
      source: () => fetch(url),
      async reconcile({ metadata }) {
        console.log("This is no JSON.");
        await calls[metadata.name]?.(metadata.namespace).catch(() => {});
      },
    });
    export default defineOperator({ name, controllers: [things], setup(ctx) {
      ctx.task("poll", () => fetch(url), { leaderOnly: false });
      ctx.onStop(() => fetch(url));
    } });`,
    [...Object.keys(CALLS), "quiet"],
  );
  const { code, stdout, stderr } = await plan(["-o", "json"]);
  expect(code, stderr).toBe(1);
  const { resources, notRun } = JSON.parse(stdout);
  const refused = [expect.stringMatching(/^It tried to .*, which a plan refuses\.$/)];
  expect(Object.fromEntries(resources.map(({ name, unknowns }) => [name, unknowns]))).toEqual({
    ...Object.fromEntries(Object.keys(CALLS).map((name) => [name, refused])),
    quiet: [],
  });
  expect(notRun).toEqual(["the task poll", "the source of thing"]);
  expect(count()).toBe(0);
  expect(await client.get(ConfigMap, "leaked")).toBeUndefined();
});

test("in a built operator, a call that is made once for all resources leaves none of them unchanged", async () => {
  const { folder, planBuilt, calls } = await scene(
    `const { WHERE } = process.env;
    const ask = () => fetch(url).catch(() => "a fallback");
    if (WHERE === "module") await ask();
    const things = defineController(Thing, {
      async reconcile(_thing, _ctx, deps) {
        if (WHERE === "cache") await (deps.answer ??= ask());
        if (WHERE === "exit") process.exit(0);
      },
    });
    export default defineOperator({ name, controllers: [things], async setup(ctx) {
      if (WHERE === "setup") await ask();
      if (WHERE === "uncaught" || !ctx.plan) await fetch(url);
      return {};
    } });`,
    ["a", "b", "c"],
  );
  expect(await trimtab(folder, ["build"])).toMatchObject({ code: 0 });
  const places = ["nowhere", "module", "setup", "cache", "uncaught", "exit"];
  const [nowhere, module, setup, cache, uncaught, exit] = await Promise.all(
    places.map((WHERE) => planBuilt([], { WHERE })),
  );
  expect(nowhere).toMatchObject({ code: 0, stdout: expect.stringMatching(/\n3 unchanged, 0 change\n$/) });
  for (const ended of [module, setup, cache])
    expect(ended).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/\n0 unchanged, 0 change, 3 planned only in part\n$/),
    });
  expect(uncaught).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringMatching(/setup failed.*connect to 127.*ctx\.plan/),
  });
  expect(exit).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("was ended") });
  expect(calls()).toBe(0);
});

test("groups equal changes, takes the Deployment's flags and rights, and works through a plugin and a proxy", async () => {
  const { name, namespace, client, folder, plan } = await scene(
    `const things = defineController(Thing, {
      owns: [ConfigMap],
      reconcile: ({ metadata }, ctx, { colour }) => void ctx.apply(ConfigMap, { data: { colour, of: metadata.name } }),
    });
    const flags = z.object({ colour: z.string().default("red") });
    export default defineOperator({ name, controllers: [things], flags, setup: (ctx) => ctx.flags });`,
    ["one", "two"],
  );
  const template = podTemplate("operator", "operator:1");
  Object.assign(template.spec.containers[0], { args: ["--colour=blue", `--namespace=${namespace}`] });
  const spec = { replicas: 0, selector: { matchLabels: { app: "operator" } }, template };
  await client.create(Deployment, { metadata: { name: `${name}-controller-manager` }, spec });

  const server = new URL(cluster.server);
  const proxy = await listen(
    createHttpServer().on("connect", (_request, socket) => {
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket.pipe(connect(Number(server.port), server.hostname).on("error", () => {})).pipe(socket);
    }),
  );
  const config = parse(readFileSync(cluster.kubeconfig, "utf8"));
  const apiVersion = "client.authentication.k8s.io/v1";
  const credential = JSON.stringify({
    apiVersion,
    kind: "ExecCredential",
    status: { token: config.users[0].user.token },
  });
  config.users[0].user = { exec: { apiVersion, interactiveMode: "Never", command: "echo", args: [credential] } };
  config.clusters[0].cluster["proxy-url"] = `http://127.0.0.1:${proxy.port}`;
  writeFiles(folder, { kubeconfig: JSON.stringify(config) });

  const [all, one, none, bad] = await Promise.all([
    plan(["--kubeconfig=kubeconfig"], {}, []),
    plan(["things/two", "-n", namespace, "-o", "json"]),
    plan(["-l", "mistyped=yes"]),
    plan(["--no-such-flag"]),
  ]);
  expect(all.code, all.stderr).toBe(1);
  expect(all.stdout).toContain(
    [
      `+ create ConfigMap ${namespace}/one`,
      `+ metadata.labels["app.kubernetes.io/managed-by"]: "${name}"`,
      '+ data.colour: "blue"',
      '+ data.of: "one"',
      `alike for 2 of kind Thing: ${namespace}/one, ${namespace}/two`,
    ].join("\n    "),
  );
  expect(all.stdout).toContain(`get/list/watch/create/patch/delete configmaps in ${namespace}`);
  expect(all.stdout).toMatch(/\n0 unchanged, 2 change, \d+ RBAC rules missing\n$/);
  expect(proxy.sockets).not.toEqual([]);
  expect(JSON.parse(one.stdout).resources).toMatchObject([
    { name: "two", changes: [{ fields: expect.arrayContaining([{ path: "data.colour", after: "red" }]) }] },
  ]);
  expect(none).toMatchObject({ code: 2, stderr: expect.stringContaining("No resource matches") });
  expect(bad.code).toBe(2);
  await writesOfPlans(cluster, name);
});
