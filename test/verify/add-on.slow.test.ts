// An operator whose children are of kinds that it does not declare, some of them cluster-scoped.
import { defineController, defineOperator, defineResource, manifests, z } from "trimtab";
import { CustomResourceDefinition } from "trimtab/kinds";
import { verify } from "trimtab/testing";
import { expect, test } from "vitest";
import { gadget, gadgetCrd } from "../support/add-ons.ts";
import { sharedCluster } from "../support/cluster.ts";

const GROUP = "gadgets.verify.trimtab.test";
const AddOn = defineResource({
  group: "verify.trimtab.test",
  version: "v1",
  kind: "AddOn",
  spec: z.object({ size: z.int().min(1).max(9) }),
});

const controller = defineController(AddOn, {
  applies: manifests({ kinds: [CustomResourceDefinition, { group: GROUP, plural: "gadgetry" }] }),
  async reconcile({ metadata, spec }, ctx) {
    const crd = gadgetCrd(GROUP);
    const kept = { ...crd, metadata: { ...crd.metadata, annotations: { "trimtab.dev/on-removal": "keep" } } };
    await ctx.applyManifests([kept, gadget(GROUP, metadata.name, spec)]);
  },
});

test("the children of an add-on are learnt from its requests, and what it keeps is cleared away", async () => {
  const cluster = await sharedCluster();
  const report = await verify(defineOperator({ name: "verified-add-on", controllers: [controller] }), {
    cluster,
    samples: [{ apiVersion: AddOn.apiVersion, kind: "AddOn", metadata: { name: "tools" }, spec: { size: 1 } }],
    replay: "drift/tools/delete:Gadget:tools",
  });
  expect(report.passed, String(report)).toHaveLength(1);
  expect(report.coverage.children).toEqual(["CustomResourceDefinition", "Gadget"]);
  expect(await cluster.client.get(CustomResourceDefinition, `gadgetry.${GROUP}`)).toBeUndefined();
});
