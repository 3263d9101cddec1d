// The five built operators plan themselves, with the rights that the manual gives the Job.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { conditionOf } from "trimtab";
import { Pod, StatefulSet } from "trimtab/kinds";
import { eventually, runOperator, startCluster } from "trimtab/testing";
import { afterAll, test } from "vitest";
import application from "../../operators/application/src/operator.ts";
import { HAD_DATA_ANNOTATION, SETTLED, WRITABLE } from "../../operators/database/src/in-cluster/names.ts";
import database from "../../operators/database/src/operator.ts";
import opscheck from "../../operators/opscheck/src/operator.ts";
import rediscache from "../../operators/rediscache/src/operator.ts";
import webapp from "../../operators/webapp/src/operator.ts";
import { ROOT, runIn } from "../support/cli.ts";
import { writesOfPlans } from "../support/planning.ts";

const tolerations = [{ key: "dedicated", operator: "Exists" }];
// Simulated pods hold no server, so the last two never get beyond starting.
const OPERATORS = [
  { folder: "application", operator: application, result: "unchanged", edit: { tolerations }, pods: 2 },
  { folder: "webapp", operator: webapp, result: "unchanged", edit: { port: 8081 }, pods: 2 },
  { folder: "opscheck", operator: opscheck, result: "unchanged", edit: { schedule: "0 0 1 1 *" }, pods: 0 },
  { folder: "rediscache", operator: rediscache, result: "steps-left-out", edit: { tolerations }, pods: 3 },
  { folder: "database", operator: database, result: "stuck", edit: { tolerations }, pods: 3 },
];

// A cluster of their own, since they watch every namespace.
const crds = OPERATORS.flatMap(({ operator }) => operator["~definition"].resources);
const cluster = await startCluster({ crds, audit: true, context: false });
afterAll(() => cluster.stop());

const page = readFileSync(join(ROOT, "docs/guides/upgrading.md"), "utf8");
const job = /```yaml\n(.*?)```/s.exec(page)?.[1] as string;

test.concurrent.for(OPERATORS)("$folder", async ({ folder, operator, result, edit, pods }, { expect }) => {
  const project = join(ROOT, "operators", folder);
  const [kind] = operator["~definition"].resources;
  const namespace = await cluster.createNamespace();
  const client = cluster.client.with({ namespace });
  await cluster.kubectl(["-n", namespace, "apply", "-f", join(project, "config/samples")]);
  const resource = async () => (await client.list(kind))[0];
  {
    await using _running = await runOperator<unknown>(cluster, operator);
    await eventually(async () => {
      expect(
        (await client.list(Pod)).filter((pod) => conditionOf(pod, "Ready")?.status === "True").length,
      ).toBeGreaterThanOrEqual(pods);
      const ready = conditionOf(await resource(), "Ready");
      expect(ready?.status).toBe(result === "unchanged" ? "True" : "False");
      if (folder === "database") expect(ready?.message).toContain("orders-2 is not up");
    });
  }
  await cluster.kubectl(["apply", "-f", "-"], { input: job.replaceAll("site-operator", operator.name) });
  const account = { namespace: `${operator.name}-system`, serviceAccount: `${operator.name}-controller-manager` };
  const kubeconfig = await cluster.kubeconfigFor(account);
  await eventually(() => cluster.kubectl(["auth", "can-i", "get", "crds", `--kubeconfig=${kubeconfig}`]));
  const plan = async () => {
    const args = ["dist/operator.mjs", "plan", `--kubeconfig=${kubeconfig}`, "--output=json"];
    const { code, stdout, stderr } = await runIn(project, process.execPath, args);
    expect(code, stderr).not.toBe(2);
    return { code, ...JSON.parse(stdout) };
  };

  const empty = await plan();
  expect(empty, JSON.stringify(empty)).toMatchObject({
    code: 0,
    crds: [],
    summary: { change: 0, podsRestart: 0, partlyPlanned: 0 },
  });
  expect(empty.resources).toContainEqual(expect.objectContaining({ kind: kind.kind, result }));

  if (folder === "database") {
    // As the supervisor leaves a Database that serves.
    const { status } = await resource();
    const conditions = status.conditions.map((each) =>
      [WRITABLE, SETTLED].includes(each.type) ? { ...each, status: "True" } : each,
    );
    const replication = { ...status.replication, state: "Serving", pod: "orders-0" };
    const metadata = { annotations: { [HAD_DATA_ANNOTATION]: "orders" } };
    await client.patch(
      kind,
      "orders",
      { status: { conditions, replication, users: [] } },
      {
        subresource: "status",
      },
    );
    await client.patch(kind, "orders", { metadata });
  }
  await client.patch(kind, await resource(), { spec: edit });
  const sets = await client.list(StatefulSet);
  const edited = await plan();
  expect(edited, JSON.stringify(edited)).toMatchObject({
    code: 1,
    summary: { change: 1, podsRestart: pods, podsOutdated: 0, partlyPlanned: 0 },
  });
  expect((await client.list(StatefulSet)).map(({ spec }) => spec)).toEqual(sets.map(({ spec }) => spec));
  expect(await writesOfPlans(cluster, operator.name)).not.toEqual([]);
});
