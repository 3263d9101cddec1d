import { type ClusterHandle, startCluster } from "trimtab/testing";
import type { TestProject } from "vitest/node";

declare module "vitest" {
  interface ProvidedContext {
    cluster: ClusterHandle;
  }
}

export default async function setup(project: TestProject) {
  const cluster = await startCluster({ audit: true, context: false });
  project.provide("cluster", cluster.handle);
  return () => cluster.stop();
}
