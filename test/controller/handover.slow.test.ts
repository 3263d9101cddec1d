// The Application operator takes over running Applications from the last release, and from the Go operator in bench/.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { conditionOf } from "trimtab";
import { Deployment, Pod, Service } from "trimtab/kinds";
import { type Cluster, eventually, runOperator, startCluster } from "trimtab/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { CONTENDERS } from "../../bench/runtime/contenders.ts";
import { Application } from "../../operators/application/src/application.ts";
import operator from "../../operators/application/src/operator.ts";
import { run } from "../../src/testing/control-plane/run.ts";
import { kill, spawnTethered, tetheredFolder } from "../../src/testing/control-plane/tether.ts";
import { lacks } from "../support/lacks.ts";

const RELEASE = readFileSync("RELEASE", "utf8").trim();

// The Go operator watches every namespace.
let cluster: Cluster;
beforeAll(async () => {
  cluster = await startCluster({ crds: [Application], context: false });
});
afterAll(() => cluster.stop());

/** `start` runs the predecessor, and returns how to stop it. Returns our operator's writes on taking over. */
async function handOver(start: (namespace: string) => Promise<() => Promise<void>>) {
  const namespace = await cluster.createNamespace();
  const client = cluster.client.with({ namespace });
  const pods = async () => (await client.list(Pod)).map(({ metadata }) => metadata.uid);
  const spec = { image: "example:1", port: 8080, replicas: 2, env: [{ name: "DEBUG", value: "1" }] };
  await client.create(Application, { metadata: { name: "web" }, spec });
  const stop = await start(namespace);
  try {
    await eventually(async () => (await client.get(Application, "web"))?.status?.availableReplicas === 2);
  } finally {
    await stop();
  }
  const [podsBefore, before] = [await pods(), await client.get(Deployment, "web")];

  await using ours = await runOperator(cluster, operator, { namespaces: [namespace] });
  const isReady = async () => {
    const app = await client.get(Application, "web");
    expect(conditionOf(app, "Ready")).toMatchObject({ status: "True", observedGeneration: app?.metadata.generation });
  };
  await eventually(() => ours.logs.some(({ msg, outcome }) => msg === "Reconciled" && outcome === "done"));
  await eventually(isReady);
  const writes = ours.logs.flatMap((line) => (line.writes as string[]) ?? []);
  expect((await client.get(Deployment, "web"))?.spec).toEqual(before?.spec);
  expect([podsBefore.length, await pods()]).toEqual([2, podsBefore]);

  await client.patch(Application, "web", { spec: { port: 9090, env: null } });
  await eventually(isReady);
  const [container] = (await client.get(Deployment, "web"))?.spec?.template.spec?.containers ?? [];
  expect([container?.env, container?.ports]).toMatchObject([undefined, [{ containerPort: 9090 }]]);
  expect((await client.get(Service, "web"))?.spec?.ports).toMatchObject([{ port: 9090, targetPort: 9090 }]);
  await client.delete(Application, "web");
  return writes;
}

test.skipIf(lacks("the last release in git's history", "git", "cat-file", "-e", RELEASE))(
  "the last release's children are taken over with no write, and then follow their specs",
  async (t) => {
    const { path, remove } = await tetheredFolder();
    t.onTestFinished(remove);
    await run("git", ["archive", `--output=${path}/release.tar`, RELEASE, "src", "operators/application/src"]);
    await run("tar", ["-xf", `${path}/release.tar`, "-C", path]);
    const bundle = join(path, "operator.mjs");
    await build({
      stdin: {
        contents: 'import operator from "./operators/application/src/operator.ts"; await operator.main();',
        resolveDir: path,
      },
      alias: { trimtab: join(path, "src/index.ts"), "trimtab/kinds": join(path, "src/kinds.ts") },
      nodePaths: [join(process.cwd(), "node_modules")],
      banner: { js: 'import { createRequire as from_ } from "node:module"; const require = from_(import.meta.url);' },
      outfile: bundle,
      bundle: true,
      platform: "node",
      format: "esm",
    });
    const writes = await handOver(
      async (namespace) => (await runOperator(cluster, operator, { namespaces: [namespace], bundle })).stop,
    );
    expect(writes.filter((write) => !write.includes("the status of"))).toEqual([]);
  },
);

test.skipIf(lacks("Go on PATH", "go", "version"))(
  "the Go operator's children are taken over with no pod restarted, and then follow their specs",
  // The first run compiles controller-runtime, which takes ten minutes on two busy cores.
  { timeout: 1_500_000 },
  async () => {
    const [program, ...args] = (await CONTENDERS["go-book"].install([])).command;
    await handOver(async () => {
      const env = { KUBECONFIG: cluster.kubeconfig };
      const peer = spawnTethered(program, args, { env, stdio: ["ignore", "ignore", "ignore"] });
      return () => kill(peer);
    });
  },
);
