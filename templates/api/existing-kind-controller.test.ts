import type { InputOf } from "trimtab";
import { __builtIns__ } from "trimtab/kinds";
import { inMemory } from "trimtab/testing";
import { expect, test } from "vitest";
import { __Type__ } from "./__file__.ts"; // if ours
import { __kind__Controller } from "./__file__-controller.ts";

test("records the uid, and then writes nothing", async () => {
  const { client, reconcile } = inMemory(__kind__Controller);
  const metadata = { name: "demo", labels: { "__label__": "true" } }; // if builtIn
  const metadata = { name: "demo" }; // if ours
  const stored = await client.create(__Type__, { metadata } as unknown as InputOf<typeof __Type__>);

  expect((await reconcile("demo")).outcome).toBe("done");
  expect((await client.get(ConfigMap, "demo-__file__"))?.data).toEqual({ uid: stored.metadata.uid });

  expect((await reconcile("demo")).writes).toEqual([]);
});
