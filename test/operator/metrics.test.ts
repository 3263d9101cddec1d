import { defineController, defineOperator, TerminalError } from "trimtab";
import { ClusterRoleBinding } from "trimtab/kinds";
import { eventually, startFaultProxy } from "trimtab/testing";
import { expect, test } from "vitest";
import { readKubeconfig } from "../../src/testing/control-plane/credentials.ts";
import { installed, scrape } from "../support/installed-metrics.ts";
import { uniqueName } from "../support/scene.ts";
import { Thing } from "../support/things.ts";

function thingOperator() {
  const controller = defineController(Thing, {
    reconcile({ spec }, ctx) {
      if (spec.text === "stalled") throw new TerminalError("Refused", "On purpose.");
      if (spec.text === "failing") throw new Error("On purpose.");
      return spec.text === "waiting" ? ctx.waiting("Slow", "On purpose.") : undefined;
    },
  });
  return defineOperator({ name: uniqueName(), controllers: [controller] });
}

test.concurrent("an install serves its metrics only to those whom RBAC allows, and fails closed", async (t) => {
  const operator = thingOperator();
  const { cluster, namespace, token, start } = await installed(t, operator);
  const proxy = await startFaultProxy({ kubeconfig: cluster.kubeconfig });
  t.onTestFinished(() => proxy.stop());
  const { url, logs } = await start({ proxy });
  const tokenIn = async (namespace: string) =>
    (await readKubeconfig(await cluster.kubeconfigFor({ namespace, serviceAccount: "default" }))).token;
  const reviews = () => proxy.writes.filter(({ resource }) => resource.endsWith("reviews")).length;
  const refusal = (code: number) => ({ code, body: expect.not.stringContaining("controller_runtime") });

  await expect(fetch(`${url.replace("https", "http")}/metrics`)).rejects.toThrow();
  expect(await scrape(url)).toEqual(refusal(401));
  expect(await scrape(url, "made-up")).toEqual(refusal(401));
  const tenant = await tokenIn(namespace);
  expect(await scrape(url, tenant)).toEqual(refusal(403));
  expect(logs.findLast(({ level }) => level === "warn")?.msg).toContain(
    `${namespace}:default may not read the metrics`,
  );
  expect(await scrape(url, token)).toEqual({ code: 200, body: expect.stringContaining("controller_runtime") });
  expect(reviews()).toBe(5);
  const again = await Promise.all(["made-up", tenant, token].map((each) => scrape(url, each)));
  expect([again.map(({ code }) => code), reviews()]).toEqual([[401, 403, 200], 5]);

  // This one is allowed through a group.
  const { token: admin } = await readKubeconfig(cluster.kubeconfig);
  expect((await scrape(url, admin)).code).toBe(200);

  await cluster.client.delete(ClusterRoleBinding, `${operator.name}-metrics-auth-rolebinding`);
  await eventually(async () => expect(await scrape(url, await tokenIn(namespace))).toEqual(refusal(500)));
  expect(logs.findLast(({ level }) => level === "error")?.msg).toMatch(/Cannot check who asks.*tokenreviews/);
  for (const secret of [token, tenant, admin]) expect(JSON.stringify(logs)).not.toContain(secret);
});

test.concurrent("a leader and a standby both count the resources by state, and forget those that go", async (t) => {
  const { cluster, namespace, token, start } = await installed(t, thingOperator());
  const client = cluster.client.with({ namespace });
  const args = ["--watch-label-selector=shard!=b"];
  const leader = await start({ args });
  await eventually(() => leader.logs.some(({ msg }) => msg === "Reconciling"));
  const standby = await start({ args });
  const expectCounts = (counts: object) =>
    eventually(async () => {
      for (const { url } of [leader, standby]) {
        const line =
          /^trimtab_resources\{group="runtime.trimtab.test",kind="Thing",shard="shard!=b",state="(\w+)"\} (\d+)$/gm;
        const found = [...(await scrape(url, token)).body.matchAll(line)].map(([, state, count]) => [state, +count]);
        const none = { ready: 0, waiting: 0, failing: 0, stalled: 0, paused: 0, deleting: 0, unreported: 0 };
        expect(Object.fromEntries(found)).toEqual({ ...none, ...counts });
      }
    });
  expect((await scrape(leader.url, token)).body).toContain('trimtab_reconciling{shard="shard!=b"} 1');
  expect((await scrape(standby.url, token)).body).toContain('trimtab_reconciling{shard="shard!=b"} 0');

  for (const name of ["ready", "waiting", "failing", "stalled", "paused"])
    await client.create(Thing, { metadata: { name }, spec: { text: name } });
  await client.create(Thing, { metadata: { name: "held", finalizers: ["example.com/hold"] }, spec: {} });
  await client.create(Thing, { metadata: { name: "elsewhere", labels: { shard: "b" } }, spec: {} });
  await client.patch(Thing, "paused", { metadata: { annotations: { "trimtab.dev/paused": "true" } } });
  await expectCounts({ ready: 2, waiting: 1, failing: 1, stalled: 1, paused: 1 });
  for (const name of ["held", "waiting", "failing", "stalled"]) await client.delete(Thing, name);
  await expectCounts({ ready: 1, paused: 1, deleting: 1 });
  await client.patch(Thing, "held", { metadata: { finalizers: null } });
  await expectCounts({ ready: 1, paused: 1 });
});
