import { type ClusterHandle, startCluster } from "trimtab/testing";
import type { TestProject } from "vitest/node";
import { Application } from "../../operators/application/src/application.ts";
import { Thing } from "./things.ts";

declare module "vitest" {
  interface ProvidedContext {
    cluster: ClusterHandle;
  }
}

export default async function setup(project: TestProject) {
  const cluster = await startCluster({ audit: true, context: false, crds: [Thing, Application] });
  project.provide("cluster", cluster.handle);
  return () => cluster.stop();
}
