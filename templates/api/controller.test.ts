import { ConfigMap } from "trimtab/kinds";
import { inMemory } from "trimtab/testing";
import { expect, test } from "vitest";
import { __Type__ } from "./__file__.ts";
import { __kind__Controller } from "./__file__-controller.ts";

test("publishes the message, and then writes nothing", async () => {
  const { client, reconcile } = inMemory(__kind__Controller);
  await client.create(__Type__, { metadata: { name: "demo" }, spec: { message: "Ahoy" } });

  const { outcome, resource } = await reconcile("demo");
  expect(outcome).toBe("done");
  expect(resource?.status?.configMap).toBe("demo-__file__");
  expect((await client.get(ConfigMap, "demo-__file__"))?.data).toEqual({ message: "Ahoy" });

  expect((await reconcile("demo")).writes).toEqual([]);
});
