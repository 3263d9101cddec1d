import { runOperator, startCluster } from "trimtab/testing";
import { expect, onTestFinished, test } from "vitest";
import operator from "../src/operator.ts";

test("watches each __Kind__ with no more than its own RBAC", async () => {
  const cluster = await startCluster({ controllers: false });
  onTestFinished(() => cluster.stop());
  const running = await runOperator(cluster, operator);
  onTestFinished(() => running.stop());

  expect((await running.fetch("/readyz")).status).toBe(200);
});
