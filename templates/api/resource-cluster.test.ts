import { startCluster } from "trimtab/testing";
import { expect, onTestFinished, test } from "vitest";
import { __Type__ } from "../src/__file__.ts";

test("an API server accepts the CRD and the sample", async () => {
  const cluster = await startCluster({ crds: [__Type__], controllers: false });
  onTestFinished(() => cluster.stop());

  await cluster.kubectl(["apply", "--filename", "config/samples/__file__.yaml"]);
  expect(await cluster.client.get(__Type__, __sampleName__)).toBeDefined();
});
