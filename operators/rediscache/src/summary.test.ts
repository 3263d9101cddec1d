import { defineWebhook } from "trimtab";
import { inMemory } from "trimtab/testing";
import { expect, test } from "vitest";
import { redisCaches } from "./controller.ts";
import { RedisCache } from "./rediscache.ts";

test("the phase survives an error that is retried, and shows an invalid spec and a deletion", async () => {
  const webhook = defineWebhook(RedisCache, {
    validate({ spec }, ctx) {
      if (spec.replicas === 1) throw new Error("Try again.");
      ctx.deny("spec.replicas", "is too many");
    },
  });
  const { client, reconcile } = inMemory(redisCaches, { metrics: { record() {} } }, { webhooks: [webhook] });
  const finalizers = ["rediscache.cache.example.com/finalizer", "example.com/other"];
  await client.create(RedisCache, { metadata: { name: "c", finalizers }, spec: { version: "7.2" } });
  await client.patch(RedisCache, "c", { status: { phase: "Running" } }, { subresource: "status" });
  expect(await reconcile("c")).toMatchObject({ outcome: "failed", resource: { status: { phase: "Running" } } });
  await client.patch(RedisCache, "c", { spec: { replicas: 3 } });
  expect(await reconcile("c")).toMatchObject({ reason: "InvalidSpec", resource: { status: { phase: "Failed" } } });
  await client.delete(RedisCache, "c");
  expect((await reconcile("c")).resource?.status?.phase).toBe("Terminating");
});
