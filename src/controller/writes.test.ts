import { expect, test } from "vitest";
import { Thing } from "../../test/support/things.ts";
import { ConfigMap } from "../kinds/core.ts";
import { inMemory } from "../testing/in-memory.ts";
import { defineController } from "./define-controller.ts";
import { watch } from "./watch.ts";

test("leave to patch others' objects of an owned kind is no leave to delete them", async () => {
  const { client, reconcile } = inMemory(
    defineController(Thing, {
      owns: [ConfigMap],
      writes: [watch(ConfigMap, { only: "patch" })],
      reconcile: async (_thing, ctx) => void (await ctx.delete(ConfigMap, "theirs")),
    }),
  );
  await client.create(Thing, { metadata: { name: "a" } });
  await client.create(ConfigMap, { metadata: { name: "theirs" } });
  expect((await reconcile("a")).message).toContain("not a child");
  expect(await client.get(ConfigMap, "theirs")).toBeDefined();
});
