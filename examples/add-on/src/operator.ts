import { defineController, defineOperator, defineResource, type ManifestObject, manifests, z } from "trimtab";
import { ConfigMap, CustomResourceDefinition } from "trimtab/kinds";

// Create one in a cluster. The CRD belongs to the first, so a second would wait for it.
export const AddOn = defineResource({
  group: "addons.example.com",
  version: "v1",
  kind: "AddOn",
  spec: z.object({ release: z.enum(["1.0", "2.0"]).describe("The release of the bundle to install.") }),
  status: z.object({ installed: z.string().describe("The latest release whose objects were all ready.") }),
  columns: { Installed: ".status.installed", Ready: '.status.conditions[?(@.type=="Ready")].status' },
});

const group = "routing.example.com";
const metadata = { name: "default" };

function routeCrd(fields: object): ManifestObject {
  const openAPIV3Schema = { type: "object", properties: { spec: { type: "object", properties: fields } } };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `routes.${group}` },
    spec: {
      group,
      scope: "Namespaced",
      names: { kind: "Route", plural: "routes" },
      versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  };
}

// Release 2.0 moves the retries from a ConfigMap into a new field of the CRD.
const BUNDLES = {
  "1.0": [
    routeCrd({ backend: { type: "string" } }),
    { apiVersion: `${group}/v1`, kind: "Route", metadata, spec: { backend: "web" } },
    { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "routing" }, data: { retries: "3" } },
  ],
  "2.0": [
    routeCrd({ backend: { type: "string" }, retries: { type: "integer" } }),
    { apiVersion: `${group}/v1`, kind: "Route", metadata, spec: { backend: "web", retries: 3 } },
  ],
};

export const addOns = defineController(AddOn, {
  applies: manifests({ kinds: [CustomResourceDefinition, ConfigMap, { group, plural: "routes" }] }),
  async reconcile({ spec }, ctx) {
    const { ready } = await ctx.applyManifests(BUNDLES[spec.release]);
    if (ready) ctx.status.installed = spec.release;
  },
});

export default defineOperator({ name: "add-on-operator", controllers: [addOns] });
