// The operator's own Deployment, and what stands around it.

import { Deployment } from "../kinds/apps.ts";
import { PodDisruptionBudget } from "../kinds/policy.ts";
import { parseQuantity } from "../object/quantity.ts";
import type { OperatorDefinition } from "../operator/definition.ts";
import { installNames } from "../operator/names.ts";
import { servesWebhooks } from "../webhook/admission/hooks.ts";
import { WEBHOOK_CERT_DIR } from "../webhook/configurations.ts";
import { servingCertificateName } from "./cert-manager.ts";
import { type Manifest, managerLabelsOf, manifest } from "./manifest.ts";
import { METRICS_CERT_DIR, metricsCertificateName, metricsServiceFor } from "./monitoring/scraping.ts";
import type { Settings } from "./settings.ts";

export type PodSpec = NonNullable<NonNullable<Deployment["spec"]>["template"]["spec"]>;
type Container = PodSpec["containers"][number];
type Volume = NonNullable<PodSpec["volumes"]>[number];
type Mount = NonNullable<Container["volumeMounts"]>[number];

/** Of the memory limit. The rest is for code, buffers and the young generation. */
export const HEAP_SHARE = 0.75;
/** After the operator's own grace period: it has yet to release its Lease. */
const EXIT_SECONDS = 10;
/** The API server goes on calling a pod until it learns that the pod is going. */
const DRAIN_SECONDS = 5;

export function managerFor(operator: OperatorDefinition, settings: Settings): Manifest[] {
  const labels = managerLabelsOf(operator);
  const metadata = { name: installNames(operator.name).manager, namespace: settings.namespace, labels };
  const selector = { matchLabels: labels };
  return [
    manifest(Deployment, {
      metadata,
      spec: {
        replicas: settings.replicas,
        selector,
        strategy: { type: "RollingUpdate", rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } },
        template: { metadata: { labels }, spec: podFor(operator, settings) },
      },
    }),
    // Not `minAvailable`, which with one replica would block every drain.
    manifest(PodDisruptionBudget, {
      metadata,
      spec: { selector, maxUnavailable: 1, unhealthyPodEvictionPolicy: "AlwaysAllow" },
    }),
    ...(settings.ports.metrics ? [metricsServiceFor(operator, settings)] : []),
  ];
}

/** What the pod needs to serve its metrics with cert-manager's certificate. The chart adds the same. */
export function issuedMetricsOf(operator: Pick<OperatorDefinition, "name">): {
  arg: string;
  volume: Volume;
  mount: Mount;
} {
  const name = "metrics-certificate";
  return {
    arg: `--metrics-cert-dir=${METRICS_CERT_DIR}`,
    volume: { name, secret: { secretName: metricsCertificateName(operator) } },
    mount: { name, mountPath: METRICS_CERT_DIR, readOnly: true },
  };
}

function podFor(operator: OperatorDefinition, settings: Settings): PodSpec {
  const webhooks = servesWebhooks(operator);
  const stopSeconds = Math.ceil(settings.flags.gracefulShutdownTimeout / 1000) + EXIT_SECONDS;
  const certificate = { name: "certificate", secret: { secretName: servingCertificateName(operator.name) } };
  const issued = settings.metricsSecure && settings.certManager ? issuedMetricsOf(operator) : undefined;
  return {
    serviceAccountName: installNames(operator.name).manager,
    enableServiceLinks: false,
    terminationGracePeriodSeconds: stopSeconds + (webhooks ? DRAIN_SECONDS : 0),
    // No ids: OpenShift refuses any but those that it assigns. Elsewhere the image's user applies.
    securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
    topologySpreadConstraints: [
      {
        topologyKey: "kubernetes.io/hostname",
        maxSkew: 1,
        whenUnsatisfiable: "ScheduleAnyway",
        labelSelector: { matchLabels: managerLabelsOf(operator) },
        // Else the pods that a rollout is about to remove decide where the new ones go.
        matchLabelKeys: ["pod-template-hash"],
      },
    ],
    containers: [containerFor(settings, webhooks, issued)],
    volumes: [
      { name: "tmp", emptyDir: { sizeLimit: "256Mi" } },
      ...(webhooks && settings.certManager ? [certificate] : []),
      ...(issued ? [issued.volume] : []),
    ],
  };
}

function containerFor(settings: Settings, webhooks: boolean, issued?: ReturnType<typeof issuedMetricsOf>): Container {
  const { image, imagePullPolicy, namespaces, args, env, resources, flags, certManager } = settings;
  const ports = Object.entries(settings.ports).map(([name, containerPort]) => ({ name, containerPort }));
  const certificate = { name: "certificate", mountPath: flags.webhookCertDir ?? WEBHOOK_CERT_DIR, readOnly: true };
  const heap = Math.floor((Number(parseQuantity(resources.limits.memory as string)) * HEAP_SHARE) / 2 ** 20);
  const probe = (path: string): object => ({ httpGet: { path, port: "health" }, timeoutSeconds: 5 });
  return {
    name: "manager",
    image,
    imagePullPolicy,
    args: [
      "--leader-elect",
      ...namespaces.map((name) => `--namespace=${name}`),
      ...(settings.metricsSecure ? ["--metrics-secure"] : []),
      ...(issued ? [issued.arg] : []),
      ...args,
    ],
    env: env.some(({ name }) => name === "NODE_OPTIONS")
      ? env
      : [{ name: "NODE_OPTIONS", value: `--max-old-space-size=${heap}` }, ...env],
    ports: ports.length > 0 ? ports : undefined,
    ...(settings.ports.health && {
      startupProbe: { ...probe("/healthz"), periodSeconds: 2, failureThreshold: 60 },
      livenessProbe: { ...probe("/healthz"), periodSeconds: 20, failureThreshold: 3 },
      readinessProbe: { ...probe("/readyz"), periodSeconds: 5, failureThreshold: 3 },
    }),
    ...(webhooks && { lifecycle: { preStop: { sleep: { seconds: DRAIN_SECONDS } } } }),
    resources,
    securityContext: {
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ["ALL"] },
    },
    volumeMounts: [
      { name: "tmp", mountPath: "/tmp" },
      ...(webhooks && certManager ? [certificate] : []),
      ...(issued ? [{ ...issued.mount, mountPath: flags.metricsCertDir ?? METRICS_CERT_DIR }] : []),
    ],
  };
}
