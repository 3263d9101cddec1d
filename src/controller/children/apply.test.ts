import { expect, test } from "vitest";
import { memoryCluster, reconciling } from "../../../test/support/reconciling.ts";
import { Thing } from "../../../test/support/things.ts";
import { ConfigMap } from "../../kinds/core.ts";
import { invalid } from "../../testing/memory/refusals.ts";
import { defineController } from "../define-controller.ts";

const FROZEN = { field: "data", message: "Forbidden: field is immutable when `immutable` is set" };
const typo = (value: string) => ({ field: "metadata.labels", message: `Invalid value: "${value}": not a valid label` });

test.for([
  ["an immutable field alone", "data", [FROZEN], true],
  ["a typo, in a child with the word in its name", "immutable-data", [typo("a b")], false],
  ["a typo that holds the word", "data", [typo("is immutable")], false],
  ["an immutable field and a typo, as no new child could be made", "data", [FROZEN, typo("a b")], false],
] as const)("whether recreate deletes a child that is refused for %s", async ([, name, causes, deletes]) => {
  const { backend, client } = memoryCluster((request) =>
    request.verb === "patch" && request.kind === ConfigMap && (request.body as ConfigMap).metadata.uid
      ? invalid(request, name, causes)
      : undefined,
  );
  const controller = defineController(Thing, {
    owns: [ConfigMap],
    async reconcile({ spec }, ctx) {
      await ctx.apply(ConfigMap, { metadata: { name }, data: { text: spec.text } }, { onImmutable: "recreate" });
    },
  });
  const { run } = await reconciling(controller, backend);
  await client.create(Thing, { metadata: { name: "a" } });
  await run("a");
  await client.patch(Thing, "a", { spec: { text: "two" } });
  const pass = await run("a");
  expect(pass?.writes.includes(`delete ConfigMap default/${name}`)).toBe(deletes);
  expect(pass?.outcome.type === "done").toBe(deletes);
});
