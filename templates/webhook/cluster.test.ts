import { runOperator, startCluster } from "trimtab/testing";
import { expect, onTestFinished, test } from "vitest";
import operator from "../src/operator.ts";

test("an API server asks the webhook about each __Kind__", async () => {
  const cluster = await startCluster({ controllers: false });
  onTestFinished(() => cluster.stop());
  const running = await runOperator(cluster, operator, { webhooks: true });
  onTestFinished(() => running.stop());

  // if hasSample {
  const json = ["--dry-run=client", "--output=json", "--filename", "config/samples/__file__.yaml"];
  const sample = JSON.parse(await cluster.kubectl(["create", ...json]));
  const create = (name: string) => {
    const input = JSON.stringify({ ...sample, metadata: { name } });
    return cluster.kubectl(["create", "--dry-run=server", "--output=yaml", "--filename", "-"], { input });
  };
  expect(await create("trial")).toContain("environment: development"); // if defaulting
  await expect(create("system-trial")).rejects.toThrow("must not start with system-"); // if validation
  // }
  // if noSample {
  const kinds = "mutatingwebhookconfigurations,validatingwebhookconfigurations";
  const registered = await cluster.kubectl(["get", kinds, "--output=jsonpath={..rules[*].resources[*]}"]);
  expect(registered.split(" ")).toContain("__plural__");
  // }
});
