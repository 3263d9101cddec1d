import { crdFor } from "../../manifests/crd.ts";
import type { ClusterFlags } from "../cluster.ts";
import { assertCompatible, compareWithCluster } from "../diff/check.ts";
import type { Project } from "./project.ts";

export interface CrdOptions extends ClusterFlags {
  readonly allowBreaking?: boolean;
}

export async function checkCrds({ client, operator }: Project, { allowBreaking }: CrdOptions): Promise<void> {
  if (allowBreaking) return;
  const changes = await compareWithCluster(client, operator.resources.map(crdFor));
  assertCompatible(changes, "the cluster", "Nothing was changed. To go ahead, pass --allow-breaking.");
}
