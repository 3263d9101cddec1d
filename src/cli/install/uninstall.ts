import type { ClusterFlags } from "../cluster.ts";
import { askConsent } from "./consent.ts";
import { openProject } from "./project.ts";
import { planRemoval, type RemovalOptions, removeCrds } from "./remove-crds.ts";

export async function uninstall(options: ClusterFlags & RemovalOptions): Promise<void> {
  const project = await openProject(options);
  const removal = await planRemoval(project, options);
  if (removal.crds.length === 0) return console.log(`No CRD of ${project.operator.name} is installed.`);
  await askConsent(removal.losses, options);
  await removeCrds(project, removal, options);
}
