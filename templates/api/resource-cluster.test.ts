import { startCluster } from "trimtab/testing";
import { expect, onTestFinished, test } from "vitest";
import { __Type__ } from "../src/__file__.ts";

// The first run downloads the control plane, hence the long limit.
test("an API server accepts the CRD and the sample", { timeout: 600_000 }, async () => {
  const cluster = await startCluster({ crds: [__Type__], controllers: false });
  onTestFinished(() => cluster.stop());

  await cluster.kubectl(["apply", "--filename", "config/samples/__file__.yaml"]);
  expect(await cluster.client.get(__Type__, "sample")).toBeDefined();
});
