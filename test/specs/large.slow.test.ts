import { Deployment } from "trimtab/kinds";
import { eventually, startCluster } from "trimtab/testing";
import { expect, test } from "vitest";
import { Application } from "../../operators/application/src/application.ts";
import { Semaphore } from "../../src/base/semaphore.ts";
import { leftToAllChecks } from "../support/all-checks.ts";
import { peakMemoryOf } from "../support/peak-memory.ts";
import { uncheckedCrdFor } from "./crds.ts";

test.skipIf(leftToAllChecks("the memory of large specs"))(
  "100 stored Applications with 1 MiB of args each are reconciled within the operator's memory limit",
  async () => {
    await using cluster = await startCluster({
      crds: [uncheckedCrdFor(Application)],
      controllers: false,
      context: false,
    });
    const client = cluster.client.with({ namespace: await cluster.createNamespace() });
    const turns = new Semaphore(4);
    const create = async (n: number) => {
      // From one long argument to 16,384 short ones, and no two alike.
      const count = [1, 8, 1024, 16_384][n % 4];
      const args = Array.from({ length: count }, (_, index) => `${n}-${index}`.padEnd(2 ** 20 / count, "x"));
      await client.create(Application, {
        metadata: { name: `app-${n}` },
        spec: { image: "example:1", port: 80, args },
      });
    };
    await Promise.all(Array.from({ length: 100 }, (_, n) => turns.run(() => create(n))));

    const { peak, limit } = await peakMemoryOf(cluster, "application", async ({ logs }) => {
      const created = () => logs.filter(({ msg }) => msg.startsWith("Created Deployment")).length;
      await eventually(() => created() === 100, { timeout: "5m" });
      await eventually(async () => expect((await client.get(Application, "app-99")).status.phase).toBe("Pending"));
    });
    console.log(`The Application operator peaked at ${Math.round(peak)} MiB.`);
    const deployment = await client.get(Deployment, "app-3");
    expect(deployment.spec.template.spec.containers[0].args).toHaveLength(16_384);
    expect(peak).toBeLessThan(limit * 0.8);
  },
  400_000,
);
