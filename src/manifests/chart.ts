// The install as a Helm chart. It is made once for each choice that the values offer, and the results are merged.

import { isDeepStrictEqual } from "node:util";
import { toYaml } from "../base/yaml/write.ts";
import type { OperatorDefinition } from "../operator/definition.ts";
import { installNames } from "../operator/names.ts";
import { helpersFile } from "./chart-helpers.ts";
import { valuesSchemaFile } from "./chart-schema.ts";
import {
  either,
  isWatchedItem,
  linesOf,
  RELEASE_NAMESPACE,
  slot,
  templateFile,
  WATCHED_NAMESPACE,
} from "./chart-template.ts";
import { installWith } from "./install.ts";
import { byFile, yamlFile } from "./layout.ts";
import { issuedMetricsOf, type PodSpec } from "./manager.ts";
import type { Manifest } from "./manifest.ts";
import { UNVERIFIED } from "./monitoring/scraping.ts";
import type { Ports } from "./ports.ts";
import { effectOf, type InstallOptions, type Settings, settingsFor } from "./settings.ts";

type KubeObject = Manifest["object"];
type Files = Map<string, KubeObject[]>;
type Variants = Record<"some" | "all" | "secure", Files>;
type Workload = KubeObject & { readonly spec: { template: { metadata: { labels: object }; spec: PodSpec } } };
type Monitor = KubeObject & { readonly spec: { endpoints: { tlsConfig?: object }[] } };

const MANAGER = "manager/manager.yaml";
const ISSUED = "($.Values.certManager).enabled";

/** By path within the chart's folder. */
export function chartFiles(
  operator: OperatorDefinition,
  options: InstallOptions,
  version: string,
): Map<string, string> {
  const settings = settingsFor(operator, options);
  const { name } = operator;
  // The values may replace `args`, so the templates start from the ports that no flag has moved or closed.
  const { ports } = effectOf(operator, []);
  /** What turns a file on, by the start of its path. */
  const switches = {
    "crd/": "$.Values.crds",
    "prometheus/alerts.yaml": "($.Values.alerts).enabled",
    "prometheus/": "($.Values.serviceMonitor).enabled",
    "grafana/": "($.Values.dashboard).enabled",
    "manager/network_policy.yaml": "($.Values.networkPolicy).enabled",
    "manager/metrics_service.yaml": portExpression(name, "metrics"),
  };
  const switchedOn = { serviceMonitor: true, alerts: true, dashboard: true, networkPolicy: true };
  const variant = (choices: Partial<Settings>): Files => {
    const fixed = { ...switchedOn, aggregateRoles: false, ports, args: [], namespace: RELEASE_NAMESPACE };
    const install = installWith(operator, { ...settings, ...fixed, ...choices });
    // The namespace is Helm's to make: a release's record is kept in it.
    return byFile(install.filter(({ kind }) => kind.kind !== "Namespace"));
  };
  const [own, issued] = [false, true].map((certManager) => ({
    some: variant({ certManager, metricsSecure: false, namespaces: [WATCHED_NAMESPACE] }),
    all: variant({ certManager, metricsSecure: false, namespaces: [] }),
    secure: variant({ certManager, metricsSecure: true, namespaces: [] }),
  })) as [Variants, Variants];
  const aggregated = variant({ aggregateRoles: true });

  const template = (path: string): string[] => {
    const lines = (files: Files): string[] => linesOf((files.get(path) ?? []).map((o) => withSlots(name, o)));
    if (path === "rbac/user_roles.yaml") return either("$.Values.aggregateRoles", lines(aggregated), lines(own.all));
    const merge = (files: Variants): string[] => {
      const [some, all] = [lines(files.some), lines(files.all)];
      // The Deployment has slots for secure metrics. No other file depends both on them and on the namespaces.
      if (path !== MANAGER && !isDeepStrictEqual(files.secure.get(path), files.all.get(path)))
        return either(secureExpression(name), lines(files.secure), all);
      const onlyItems = some.filter((line) => !isWatchedItem(line)).join("\n") === all.join("\n");
      return onlyItems ? some : either("$.Values.namespaces", some, all);
    };
    const merged = either(ISSUED, merge(issued), merge(own));
    const [, enabled] = Object.entries(switches).find(([start]) => path.startsWith(start)) ?? [];
    return enabled ? either(enabled, merged, []) : merged;
  };

  const paths = new Set([own, issued].flatMap((each) => Object.values(each).flatMap((files) => [...files.keys()])));
  const description = `The Kubernetes operator ${name}`;
  const deployment = own.all.get(MANAGER)?.[0] as Workload;
  return new Map([
    [
      "Chart.yaml",
      yamlFile({ apiVersion: "v2", name, description, type: "application", version, appVersion: version }),
    ],
    ["values.yaml", valuesFile(settings, deployment.spec.template.spec)],
    ["values.schema.json", valuesSchemaFile()],
    ["templates/_helpers.tpl", helpersFile(name, ports)],
    ...[...paths].map((path) => [`templates/${path}`, templateFile(template(path))] as const),
  ]);
}

/** Empty if `args` closes the port. */
function portExpression(name: string, port: keyof Ports): string {
  return `(include "${name}.ports" $ | fromJson).${port}`;
}

function secureExpression(name: string): string {
  return `(include "${name}.metricsSecure" $)`;
}

/** A Helm expression that gives this value. */
function literal(value: object | undefined): string {
  return `(${Array.isArray(value) ? "fromJsonArray" : "fromJson"} \`${JSON.stringify(value)}\`)`;
}

function withSlots(name: string, object: KubeObject): KubeObject {
  const annotated = (annotations: unknown): KubeObject =>
    ({ ...object, metadata: { ...object.metadata, annotations } }) as KubeObject;
  const labelled = (value: string): KubeObject => ({
    ...object,
    metadata: { ...object.metadata, labels: withLabels(object.metadata, value) },
  });
  switch (object.kind) {
    // Not in `crds/`, which Helm never upgrades. Deleting a CRD would delete every object of its kind.
    case "CustomResourceDefinition":
      return annotated({ "helm.sh/resource-policy": "keep", ...object.metadata.annotations });
    case "ServiceAccount":
      // They often grant a cloud role, which the scraper's account must not have.
      if (object.metadata.name !== installNames(name).manager) return object;
      return annotated(slot("block", "($.Values.serviceAccount).annotations"));
    case "ServiceMonitor":
      return withTlsSlot(labelled("serviceMonitor.labels") as Monitor);
    case "PrometheusRule":
      return labelled("alerts.labels");
    case "ConfigMap":
      return labelled("dashboard.labels");
    case "Deployment":
      return deploymentWithSlots(name, object as Workload);
    default:
      return object;
  }
}

/** Those who mount a certificate of their own say how to verify it. */
function withTlsSlot(monitor: Monitor): KubeObject {
  const tlsConfig = slot("block", `$.Values.serviceMonitor.tlsConfig | default ${literal(UNVERIFIED)}`);
  const endpoints = monitor.spec.endpoints.map((endpoint) =>
    isDeepStrictEqual(endpoint.tlsConfig, UNVERIFIED) ? { ...endpoint, tlsConfig } : endpoint,
  );
  return { ...monitor, spec: { ...monitor.spec, endpoints } } as KubeObject;
}

function withLabels({ labels = {} }: { readonly labels?: object }, value: string): never {
  const own = Object.entries(labels).flatMap((pair) => pair.map((text) => JSON.stringify(text)));
  return slot("block", `merge (dict ${own.join(" ")}) ($.Values.${value} | default dict)`) as never;
}

function deploymentWithSlots(name: string, deployment: Workload): KubeObject {
  const { metadata, spec: pod } = deployment.spec.template;
  const block = (value: string): string => slot("block", `$.Values.${value}`);
  const probe = (settings?: object): string =>
    slot("block", `and ${portExpression(name, "health")} ${literal(settings)}`);
  const flag = (key: string): string => `get (include "${name}.flags" $ | fromJson) "${key}"`;
  const certificateFolder = slot("value", flag("--webhook-cert-dir"));
  const ifSecure = (items: string): string => slot("items", `and ${secureExpression(name)} ${items}`);
  const ifIssued = (items: string): string => ifSecure(`${ISSUED} ${items}`);
  const metrics = issuedMetricsOf({ name });
  // `merge` keeps the default where no flag gives a folder.
  const metricsMount = `(list (merge (dict "mountPath" (${flag("--metrics-cert-dir")})) ${literal(metrics.mount)}))`;
  const containers = pod.containers.map((container) => ({
    ...container,
    image: slot("value", `include "${name}.image" $`),
    imagePullPolicy: slot("optional", "$.Values.image.pullPolicy"),
    args: [
      ...(container.args ?? []),
      ifSecure(literal(["--metrics-secure"])),
      ifIssued(literal([metrics.arg])),
      slot("items", "$.Values.args"),
    ],
    env: slot("block", `include "${name}.env" $ | fromJsonArray`),
    ports: slot("block", `include "${name}.containerPorts" $ | fromJsonArray`),
    startupProbe: probe(container.startupProbe),
    livenessProbe: probe(container.livenessProbe),
    readinessProbe: probe(container.readinessProbe),
    resources: block("resources"),
    volumeMounts: [
      ...(container.volumeMounts ?? []).map((mount) =>
        mount.name === "certificate" ? { ...mount, mountPath: certificateFolder } : mount,
      ),
      ifIssued(metricsMount),
      slot("items", "$.Values.volumeMounts"),
    ],
  }));
  const template = {
    metadata: { labels: withLabels(metadata, "podLabels"), annotations: block("podAnnotations") },
    spec: {
      ...pod,
      containers,
      volumes: [...(pod.volumes ?? []), ifIssued(literal([metrics.volume])), slot("items", "$.Values.volumes")],
      securityContext: block("podSecurityContext"),
      terminationGracePeriodSeconds: slot("value", "$.Values.terminationGracePeriodSeconds"),
      priorityClassName: slot("optional", "$.Values.priorityClassName"),
      ...Object.fromEntries(
        ["imagePullSecrets", "nodeSelector", "tolerations", "affinity", "topologySpreadConstraints"].map((field) => [
          field,
          block(field),
        ]),
      ),
    },
  };
  const replicas = slot("value", "$.Values.replicas");
  return { ...deployment, spec: { ...deployment.spec, replicas, template } } as KubeObject;
}

function valuesFile(settings: Settings, pod: PodSpec): string {
  const [, repository, tag = "", digest = ""] = /^(.+?)(?::([^:/@]+))?(?:@(.+))?$/.exec(settings.image) ?? [];
  const { replicas, namespaces, args, env, resources, aggregateRoles } = settings;
  const { securityContext, terminationGracePeriodSeconds, topologySpreadConstraints } = pod;
  const sections: Record<string, object> = {
    "The operator's image. A digest, if given, pins the tag. Quote a tag that looks like a number.": {
      image: { repository, tag, digest, pullPolicy: settings.imagePullPolicy ?? "" },
      imagePullSecrets: [],
    },
    "One leads, and the others stand by.": { replicas },
    "Watch only these namespaces, which must exist, with a Role in each. Empty means all.": { namespaces },
    "More flags and environment variables for the operator. The ports, probes and Services follow the flags.": {
      args,
      env,
    },
    "More files for the operator, such as a CA bundle.": { volumes: [], volumeMounts: [] },
    "Node's heap follows the memory limit, unless env sets NODE_OPTIONS.": { resources },
    "Keep it above the operator's --graceful-shutdown-timeout.": { terminationGracePeriodSeconds },
    "Add runAsUser if the image's USER is root or a name. OpenShift assigns its own.": {
      podSecurityContext: securityContext,
    },
    "Added to the pods and to their ServiceAccount.": {
      podLabels: {},
      podAnnotations: {},
      serviceAccount: { annotations: {} },
    },
    "Where the pods run.": {
      nodeSelector: {},
      tolerations: [],
      affinity: {},
      priorityClassName: "",
      topologySpreadConstraints,
    },
    "Install and upgrade the CRDs. Uninstalling never removes them.": { crds: true },
    "Let Kubernetes' view, edit and admin roles cover the operator's namespaced resources.": { aggregateRoles },
    "Needs the Prometheus Operator. Its Prometheus may select by label. tlsConfig is for your own --metrics-cert-dir.":
      {
        serviceMonitor: { enabled: settings.serviceMonitor, labels: {}, tlsConfig: {} },
        alerts: { enabled: settings.alerts, labels: {} },
      },
    "A ConfigMap with a dashboard, which Grafana's sidecar loads.": {
      dashboard: { enabled: settings.dashboard, labels: {} },
    },
    "Admit only webhook calls, and scrapes from namespaces that have the label metrics=enabled.": {
      networkPolicy: { enabled: settings.networkPolicy },
    },
    "Have cert-manager issue the certificates of the webhooks and the metrics, in place of the operator itself.": {
      certManager: { enabled: settings.certManager },
    },
  };
  return Object.entries(sections)
    .map(([comment, values]) => `\n# ${comment}\n${toYaml(values)}`)
    .join("");
}
