import { defineResource, type KubeObject, type Resource } from "trimtab";
import { CustomResourceDefinition } from "trimtab/kinds";
import { eventually } from "trimtab/testing";
import { crdFor } from "../../src/manifests/crd.ts";
import type { ResourceOptions } from "../../src/resource/define-resource.ts";
import { sharedCluster } from "./cluster.ts";

type Untyped = Resource<KubeObject, { spec?: unknown }>;

/** Defines a cluster-scoped resource in a group of the schema tests' own, and waits until it is served. */
export async function installed(kind: string, options: ResourceOptions): Promise<Untyped> {
  const { client } = await sharedCluster();
  const resource: Untyped = defineResource({
    group: "schemas.example.com",
    version: "v1",
    kind,
    scope: "Cluster",
    ...options,
  } as never);
  await client.apply(CustomResourceDefinition, crdFor(resource));
  await eventually(() => client.list(resource));
  return resource;
}
