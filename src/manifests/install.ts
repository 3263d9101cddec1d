import { CustomResourceDefinition } from "../kinds/apiextensions.ts";
import type { OperatorDefinition } from "../operator/define-operator.ts";
import { crdFor } from "./crd.ts";
import { managerFor, serviceMonitorFor } from "./manager.ts";
import type { Manifest } from "./manifest.ts";
import { rbacFor, userRolesFor } from "./rbac.ts";
import { type InstallOptions, settingsFor } from "./settings.ts";

export type { InstallOptions };

/** The whole install, in the order in which to apply it. */
export function installFor(operator: OperatorDefinition, options: InstallOptions = {}): Manifest[] {
  const settings = settingsFor(operator, options);
  return [
    ...operator.resources.map((resource) => ({ kind: CustomResourceDefinition, object: crdFor(resource) })),
    ...rbacFor(operator, settings),
    ...userRolesFor(operator, settings.aggregateRoles),
    ...managerFor(operator, settings),
    ...(settings.serviceMonitor ? [serviceMonitorFor(operator, settings)] : []),
  ];
}
