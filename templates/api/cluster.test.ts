import { ConfigMap } from "trimtab/kinds";
import { eventually, runOperator, startCluster } from "trimtab/testing";
import { expect, onTestFinished, test } from "vitest";
import operator from "../src/operator.ts";

test("makes the sample ready, and brings back a deleted child", async () => {
  const cluster = await startCluster();
  onTestFinished(() => cluster.stop());
  const running = await runOperator(cluster, operator);
  onTestFinished(() => running.stop());
  const namespace = await cluster.createNamespace(); // if namespaced
  const namespace = "default"; // if clusterScoped
  const client = cluster.client.with({ namespace });

  const sample = ["--namespace", namespace, "--filename", "config/samples/__file__.yaml"];
  await cluster.kubectl(["apply", ...sample]);
  await cluster.kubectl(["wait", "--for=condition=Ready", ...sample]);

  const child = "sample-__file__";
  expect(await client.get(ConfigMap, child)).toBeDefined();
  await client.delete(ConfigMap, child);
  await eventually(async () => expect(await client.get(ConfigMap, child)).toBeDefined());
});
