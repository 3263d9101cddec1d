import { ConfigMap } from "trimtab/kinds";
import { eventually, startCluster } from "trimtab/testing";
import { expect, test } from "vitest";
import { Database } from "../../operators/database/src/database.ts";
import { Semaphore } from "../../src/base/semaphore.ts";
import { leftToAllChecks } from "../support/all-checks.ts";
import { peakMemoryOf } from "../support/peak-memory.ts";

test.skipIf(leftToAllChecks("the memory of large ConfigMaps"))(
  "200 unrelated ConfigMaps of 900 KB cost the Database operator little, at its start and when they change",
  async () => {
    await using cluster = await startCluster({ crds: [Database], controllers: false, context: false });
    const client = cluster.client.with({ namespace: await cluster.createNamespace() });
    // As another operator's children, they also arrive whole in the list of the ConfigMaps that Database owns.
    const labels = { "trimtab.dev/owner": "other" };
    const annotations = { "trimtab.dev/child": '{"controller":"other-operator/other"}' };
    const data = { value: "x".repeat(900_000) };
    const turns = new Semaphore(4);
    const names = Array.from({ length: 200 }, (_, n) => `large-${n}`);
    const create = async (name) =>
      void (await client.create(ConfigMap, { metadata: { name, labels, annotations }, data }));
    await Promise.all(names.map((name) => turns.run(() => create(name))));

    const { peak, limit } = await peakMemoryOf(cluster, "database", async ({ logs }) => {
      for (const name of names.slice(0, 40)) await client.patch(ConfigMap, name, { data: { changed: "yes" } });
      await client.create(Database, {
        metadata: { name: "shop" },
        spec: { engine: "postgres", version: "16.4", databaseName: "shop" },
      });
      await eventually(() => logs.some(({ msg }) => msg === "Reconciled"));
    });
    console.log(`The Database operator peaked at ${Math.round(peak)} MiB.`);
    // The values alone are 172 MiB, and the operator needs about 80 without them.
    expect(peak).toBeLessThan(limit / 2.5);
  },
  240_000,
);
