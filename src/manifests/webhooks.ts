import { Service } from "../kinds/core.ts";
import type { OperatorDefinition } from "../operator/definition.ts";
import { installNames } from "../operator/names.ts";
import { isConverted, type Resource } from "../resource/resource.ts";
import { servesWebhooks } from "../webhook/admission/hooks.ts";
import { type Conversion, configurationsFor, conversionAt, webhookNames } from "../webhook/configurations.ts";
import { type Manifest, manifest } from "./manifest.ts";

interface WebhookManifestOptions {
  /** Where the operator is installed. `NAME-system` by default. */
  readonly namespace?: string;
  /** The namespaces that it watches. All by default. */
  readonly namespaces?: readonly string[];
}

/** The Service and the webhook configurations. They carry no `caBundle`: the operator, or cert-manager, fills it in. */
export function webhookManifests(operator: OperatorDefinition, options: WebhookManifestOptions = {}): Manifest[] {
  if (!servesWebhooks(operator)) return [];
  const { namespace = installNames(operator.name).namespace, namespaces = [] } = options;
  const labels = { "app.kubernetes.io/name": operator.name };
  return [
    manifest(Service, {
      metadata: { name: webhookNames(operator.name).service, namespace, labels },
      spec: {
        selector: { ...labels, "control-plane": "controller-manager" },
        // By name, so that it reaches the old pods and the new ones while a rollout moves the port.
        ports: [{ name: "https", port: 443, targetPort: "webhook" }],
      },
    }),
    ...configurationsFor(operator, { namespace, namespaces }).map(({ kind, object }) => manifest(kind, object)),
  ];
}

/** A CRD's `spec.conversion` in an install. */
export function conversionFor(
  operator: OperatorDefinition,
  resource: Resource,
  { namespace = installNames(operator.name).namespace }: Pick<WebhookManifestOptions, "namespace"> = {},
): Conversion {
  return isConverted(resource) ? conversionAt(operator.name, { namespace }) : { strategy: "None" };
}
