import { toYaml } from "../base/yaml/write.ts";
import type { Manifest } from "./manifest.ts";

// `kubectl apply -f` reads a folder in the order of its names, and a namespace must come before what it holds.
const FILES: Readonly<Record<string, string>> = {
  Namespace: "rbac/namespace.yaml",
  ServiceAccount: "rbac/service_account.yaml",
  ClusterRole: "rbac/role.yaml",
  Role: "rbac/role.yaml",
  ClusterRoleBinding: "rbac/role_binding.yaml",
  RoleBinding: "rbac/role_binding.yaml",
  Deployment: "manager/manager.yaml",
  PodDisruptionBudget: "manager/disruption_budget.yaml",
  Issuer: "certmanager/certificate.yaml",
  Certificate: "certmanager/certificate.yaml",
  NetworkPolicy: "manager/network_policy.yaml",
  ServiceMonitor: "prometheus/monitor.yaml",
  PrometheusRule: "prometheus/alerts.yaml",
  ConfigMap: "grafana/dashboard.yaml",
};

/** By the end of an object's name. These come before `FILES`. */
const METRICS_FILES: readonly (readonly [RegExp, string])[] = [
  [/-metrics-(reader|auth-role|auth-rolebinding)$/, "rbac/metrics_roles.yaml"],
  [/-metrics-scraper$/, "prometheus/account.yaml"],
  [/-metrics-cert$/, "certmanager/metrics_certificate.yaml"],
];

/** An install's objects by the file that holds them, such as `rbac/role.yaml`. Kustomize and Helm share these. */
export function byFile(install: readonly Manifest[]): Map<string, Manifest["object"][]> {
  const files = new Map<string, Manifest["object"][]>();
  for (const { object } of install) files.set(fileOf(object), [...(files.get(fileOf(object)) ?? []), object]);
  return files;
}

function fileOf({ kind, metadata: { name = "", labels } }: Manifest["object"]): string {
  if (kind === "CustomResourceDefinition") return `crd/${name.replace(/^(.*?)\.(.*)$/, "$2_$1")}.yaml`;
  if (kind === "ClusterRole" && /-(viewer|editor)-role$/.test(name)) return "rbac/user_roles.yaml";
  if (kind !== "Service")
    return METRICS_FILES.find(([end]) => end.test(name))?.[1] ?? FILES[kind] ?? "webhook/manifests.yaml";
  return labels?.["app.kubernetes.io/component"] === "metrics"
    ? "manager/metrics_service.yaml"
    : "webhook/service.yaml";
}

export function yamlFile(...documents: readonly object[]): string {
  return documents.map((document) => toYaml(document)).join("---\n");
}
