import { defineController, defineOperator } from "trimtab";
import { Pod } from "trimtab/kinds";
import { inMemory } from "trimtab/testing";
import { expect, test } from "vitest";
import { manifestFiles } from "../../manifests/files.ts";

const caller = (connects: boolean, port = 80) =>
  defineController(Pod, { connects, reconcile: async (pod, ctx) => void (await ctx.connect(pod, port)) });

test.for([
  { name: "the declaration to add", controller: caller(false), says: "Add `connects: true`" },
  { name: "a bad port", controller: caller(true, 65536), says: "65536 is not a port number" },
  { name: "the lack of a node", controller: caller(true), says: "needs a cluster with a real node" },
])("names $name", async ({ controller, says }) => {
  const { client, reconcile } = inMemory(controller);
  await client.create(Pod, { metadata: { name: "db" }, spec: { containers: [{ name: "db", image: "db:1" }] } });
  expect((await reconcile("db")).error?.message).toContain(says);
});

test("port-forward is granted only to an operator that connects, by a file that no install includes", () => {
  const mentioning = (connects: boolean, word: RegExp) =>
    [...manifestFiles(defineOperator({ name: "caller", controllers: [caller(connects)] })["~definition"])]
      .filter(([, text]) => word.test(text))
      .map(([path]) => path);
  expect(mentioning(true, /pods\/portforward|outside_cluster/)).toEqual(["config/rbac/outside_cluster.yaml"]);
  expect(mentioning(false, /portforward/)).toEqual([]);
});
