import { CustomResourceDefinition } from "../kinds/apiextensions.ts";
import { Service } from "../kinds/core.ts";
import type { OperatorDefinition } from "../operator/definition.ts";
import { servesWebhooks } from "../webhook/admission/hooks.ts";
import { certificatesFor, withInjectedBundle } from "./cert-manager.ts";
import { crdFor } from "./crd.ts";
import { managerFor } from "./manager.ts";
import type { Manifest } from "./manifest.ts";
import { alertsFor } from "./monitoring/alerts.ts";
import { dashboardFor } from "./monitoring/dashboard.ts";
import { networkPolicyFor, readerRoleFor, serviceMonitorFor } from "./monitoring/scraping.ts";
import { rbacFor, userRolesFor } from "./rbac.ts";
import { type InstallOptions, type Settings, settingsFor } from "./settings.ts";
import { conversionFor, webhookManifests } from "./webhooks.ts";

/** The whole install, in the order in which to apply it. */
export function installFor(operator: OperatorDefinition, options: InstallOptions = {}): Manifest[] {
  return installWith(operator, settingsFor(operator, options));
}

export function installWith(operator: OperatorDefinition, settings: Settings): Manifest[] {
  const { namespace } = settings;
  const issued = settings.certManager && servesWebhooks(operator);
  const trusting = (caller: Manifest): Manifest =>
    issued ? withInjectedBundle(caller, operator.name, namespace) : caller;
  const crds = operator.resources.map((resource) => {
    const plain = crdFor(resource);
    const conversion = conversionFor(operator, resource, settings);
    const crd = { kind: CustomResourceDefinition, object: { ...plain, spec: { ...plain.spec, conversion } } };
    return conversion.webhook ? trusting(crd) : crd;
  });
  return [
    ...crds,
    ...rbacFor(operator, settings),
    ...userRolesFor(operator, settings.aggregateRoles),
    ...(settings.metricsSecure ? [readerRoleFor(operator)] : []),
    ...(settings.certManager ? certificatesFor(operator, settings) : []),
    ...(settings.networkPolicy ? [networkPolicyFor(operator, settings)] : []),
    ...managerFor(operator, settings),
    // After the rest: until a pod answers, they refuse every write that they cover.
    ...webhookManifests(operator, settings).map((each) => (each.kind === Service ? each : trusting(each))),
    ...(settings.serviceMonitor ? serviceMonitorFor(operator, settings) : []),
    ...(settings.alerts ? [alertsFor(operator, settings)] : []),
    ...(settings.dashboard ? [dashboardFor(operator, settings)] : []),
  ];
}
