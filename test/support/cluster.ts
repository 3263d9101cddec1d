import { attachCluster, type Cluster } from "trimtab/testing";
import { inject } from "vitest";

let attached: Promise<Cluster> | undefined;

/** The one cluster of this test run. Other files use it at the same time, so work in a namespace of your own. */
export function sharedCluster(): Promise<Cluster> {
  attached ??= attachCluster(inject("cluster"));
  return attached;
}
