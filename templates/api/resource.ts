import { defineResource, type ObjectOf, z } from "trimtab";
import { dnsLabel } from "trimtab/kinds";

const spec = z.object({
  message: z.string().min(1).max(1024).default("Hello").describe("The text to publish in a ConfigMap."),
  namespace: dnsLabel().default("default").describe("Where to put the ConfigMap."), // if clusterScoped
});

const status = z.object({
  configMap: z.string().describe("The name of the ConfigMap that holds the message."),
});

export const __Type__ = defineResource({
  group: "__group__",
  version: "__version__",
  kind: "__Kind__",
  plural: "__plural__", // if ownPlural
  scope: "Cluster", // if clusterScoped
  nameSchema: dnsLabel(), // Children are named after it, and many kinds take no longer name and no dots.
  spec,
  status,
  columns: { Ready: '.status.conditions[?(@.type=="Ready")].status' },
});

export type __Type__ = ObjectOf<typeof __Type__>;
