// How Prometheus reaches the operator's metrics, and what keeps others from them.
import { Secret, Service, ServiceAccount } from "../../kinds/core.ts";
import { NetworkPolicy } from "../../kinds/networking.ts";
import { ClusterRole, ClusterRoleBinding } from "../../kinds/rbac.ts";
import { shortenName } from "../../object/names.ts";
import type { OperatorDefinition } from "../../operator/definition.ts";
import { installNames } from "../../operator/names.ts";
import { defineKind } from "../../resource/define-kind.ts";
import { servesWebhooks } from "../../webhook/admission/hooks.ts";
import { labelsOf, type Manifest, managerLabelsOf, manifest } from "../manifest.ts";
import type { Settings } from "../settings.ts";

type Named = Pick<OperatorDefinition, "name">;

export const METRICS_CERT_DIR = "/tmp/k8s-metrics-server/serving-certs";
/** For a self-signed certificate, which each pod makes for itself. */
export const UNVERIFIED = { insecureSkipVerify: true };

const METRICS = { "app.kubernetes.io/component": "metrics" };

const ServiceMonitor = defineKind({ group: "monitoring.coreos.com", version: "v1", kind: "ServiceMonitor" });

/** The Prometheus Operator also gives this name to the job. */
export function metricsServiceName({ name }: Named): string {
  return shortenName(`${installNames(name).manager}-metrics-service`, 63);
}

export function metricsHostOf(operator: Named, namespace: string): string {
  return `${metricsServiceName(operator)}.${namespace}.svc`;
}

/** Of cert-manager's Certificate, and of its Secret. */
export function metricsCertificateName({ name }: Named): string {
  return `${name}-metrics-cert`;
}

export function metricsServiceFor(operator: Named, { namespace, metricsSecure }: Settings): Manifest {
  const labels = managerLabelsOf(operator);
  const port = { name: "metrics", port: 8080, targetPort: "metrics", appProtocol: metricsSecure ? "https" : "http" };
  return manifest(Service, {
    metadata: { name: metricsServiceName(operator), namespace, labels: { ...labels, ...METRICS } },
    spec: { selector: labels, ports: [port] },
  });
}

export function readerRoleFor(operator: Named): Manifest {
  return manifest(ClusterRole, {
    metadata: { name: installNames(operator.name).metricsReader, labels: labelsOf(operator) },
    rules: [{ nonResourceURLs: ["/metrics"], verbs: ["get"] }],
  });
}

/**
 * The monitor brings an account that can only read metrics. Prometheus' own token can do far more, so it should not go
 * to a server that is not verified, and OpenShift and Alloy refuse a monitor that names its file.
 */
export function serviceMonitorFor(operator: Named, { namespace, metricsSecure, certManager }: Settings): Manifest[] {
  const { manager, metricsReader } = installNames(operator.name);
  const labels = managerLabelsOf(operator);
  const monitor = (security: object): Manifest =>
    manifest(ServiceMonitor, {
      metadata: { name: `${manager}-metrics-monitor`, namespace, labels },
      spec: {
        selector: { matchLabels: { ...labels, ...METRICS } },
        // Or a resource's `namespace` would be renamed, and its alerts would name the operator's.
        endpoints: [{ port: "metrics", path: "/metrics", honorLabels: true, ...security }],
      },
    });
  if (!metricsSecure) return [monitor({})];

  const name = `${operator.name}-metrics-scraper`;
  const metadata = { name, namespace, labels: labelsOf(operator) };
  const verified = {
    serverName: metricsHostOf(operator, namespace),
    ca: { secret: { name: metricsCertificateName(operator), key: "ca.crt" } },
  };
  return [
    // First, because Kubernetes deletes the token of an account that does not exist.
    manifest(ServiceAccount, { metadata, automountServiceAccountToken: false }),
    manifest(Secret, {
      metadata: { ...metadata, annotations: { "kubernetes.io/service-account.name": name } },
      type: "kubernetes.io/service-account-token",
    }),
    manifest(ClusterRoleBinding, {
      metadata: { name, labels: metadata.labels },
      roleRef: { apiGroup: ClusterRole.group, kind: ClusterRole.kind, name: metricsReader },
      subjects: [{ kind: "ServiceAccount", name, namespace }],
    }),
    monitor({
      scheme: "https",
      authorization: { type: "Bearer", credentials: { name, key: "token" } },
      tlsConfig: certManager ? verified : UNVERIFIED,
    }),
  ];
}

/** No selector matches the API server, so the webhooks stay open to all. A node may always reach its pods' probes. */
export function networkPolicyFor(operator: OperatorDefinition, { namespace }: Settings): Manifest {
  const labels = managerLabelsOf(operator);
  const scrapers = [{ namespaceSelector: { matchLabels: { metrics: "enabled" } } }];
  return manifest(NetworkPolicy, {
    metadata: { name: installNames(operator.name).manager, namespace, labels },
    spec: {
      podSelector: { matchLabels: labels },
      policyTypes: ["Ingress"],
      ingress: [
        { from: scrapers, ports: [{ protocol: "TCP", port: "metrics" }] },
        ...(servesWebhooks(operator) ? [{ ports: [{ protocol: "TCP" as const, port: "webhook" }] }] : []),
      ],
    },
  });
}
