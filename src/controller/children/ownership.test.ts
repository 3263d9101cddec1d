import { expect, test } from "vitest";
import { Thing } from "../../../test/support/things.ts";
import { ConfigMap } from "../../kinds/core.ts";
import { inMemory } from "../../testing/in-memory.ts";
import { defineController } from "../define-controller.ts";

// Users' clusters hold these. A change here orphans their children, or rewrites every one of them at an upgrade.
test("what ties a child to its resource keeps its stored form", async () => {
  const { client, reconcile } = inMemory(
    defineController(Thing, {
      owns: [ConfigMap],
      reconcile: async (_thing, ctx) => void (await ctx.apply(ConfigMap, { data: { a: "b" } }, { lifetime: "kept" })),
    }),
  );
  await client.create(Thing, { metadata: { name: "a" } });
  await reconcile("a");
  const { labels, annotations, managedFields } = ((await client.get(ConfigMap, "a")) as ConfigMap).metadata;
  expect({ labels, annotations, manager: managedFields?.[0]?.manager }).toMatchInlineSnapshot(`
    {
      "annotations": {
        "trimtab.dev/applied": "2896bc59e910a445d7cc",
        "trimtab.dev/child": "{"controller":"test-operator/thing","owner":"default/a","lifetime":"kept","self":"ConfigMap/default/a"}",
        "trimtab.dev/declared": "1lEvw47DEQ6E7zGFL-ZTKK7nVcrwptvacKa",
      },
      "labels": {
        "app.kubernetes.io/managed-by": "test-operator",
        "trimtab.dev/owner": "3cd839b8777481b8cb68",
      },
      "manager": "test-operator/thing/create",
    }
  `);
});

test("so do finalizers, and the mark on a shared object", async () => {
  const { client, reconcile } = inMemory(
    defineController(Thing, {
      name: "sharer",
      shares: [ConfigMap],
      reconcile: async (_thing, ctx) =>
        void (await ctx.share(ConfigMap, { metadata: { name: "b" }, data: { a: "b" } })),
    }),
  );
  await client.create(ConfigMap, { metadata: { name: "b" } });
  await client.create(Thing, { metadata: { name: "a" } });
  const { resource } = await reconcile("a");
  const { annotations, managedFields } = ((await client.get(ConfigMap, "b")) as ConfigMap).metadata;
  const manager = managedFields?.find(({ operation }) => operation === "Apply")?.manager;

  const foreign = inMemory(defineController(ConfigMap, { reconcile() {}, cleanup() {} }));
  await foreign.client.create(ConfigMap, { metadata: { name: "a" } });
  const finalizers = [resource, (await foreign.reconcile("a")).resource].flatMap((each) => each?.metadata.finalizers);
  expect({ annotations, manager, finalizers }).toMatchInlineSnapshot(`
    {
      "annotations": {
        "shared.trimtab.dev/bd7c0fac021c65074c9c": "4598e32ab20d954208d2",
      },
      "finalizers": [
        "runtime.trimtab.test/sharer",
        "test-operator.trimtab.dev/configmap",
      ],
      "manager": "test-operator/sharer/bd7c0fac021c65074c9c",
    }
  `);
});
