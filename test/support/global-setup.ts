import { type ClusterHandle, startCluster } from "trimtab/testing";
import type { TestProject } from "vitest/node";
import { AddOn } from "../../examples/add-on/src/operator.ts";
import { CronJob } from "../../examples/scheduled-job/src/cron-job.ts";
import { SecretCopy } from "../../examples/secret-copy/src/operator.ts";
import { Banner, Note } from "../verify/notes.ts";
import { Thing } from "./things.ts";
import { Widget } from "./widgets.ts";

declare module "vitest" {
  interface ProvidedContext {
    cluster: ClusterHandle;
  }
}

// Installing one later restarts the controller manager, which holds up every test that is running.
const CRDS = [Thing, Widget, Note, Banner, SecretCopy, AddOn, CronJob];

export default async function setup(project: TestProject) {
  const cluster = await startCluster({ audit: true, context: false, crds: CRDS });
  project.provide("cluster", cluster.handle);
  return () => cluster.stop();
}
