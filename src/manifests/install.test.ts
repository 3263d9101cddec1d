import { expect, test } from "vitest";
import * as z from "zod";
import { defineController } from "../controller/define-controller.ts";
import type { Deployment } from "../kinds/apps.ts";
import { defineOperator } from "../operator/define-operator.ts";
import type { InstallSettings } from "../operator/install-settings.ts";
import { defineResource } from "../resource/define-resource.ts";
import { defineWebhook } from "../webhook/define-webhook.ts";
import { installFor } from "./install.ts";
import type { InstallOptions } from "./settings.ts";

const names = { group: "web.example.com", version: "v1", spec: z.object({}) } as const;
const Site = defineResource({ ...names, kind: "Site" });
const Zone = defineResource({ ...names, kind: "Zone", scope: "Cluster" });
const controllers = [defineController(Site, { reconcile: async () => {} })];
const webhooks = [defineWebhook(Site, { validate: () => {} })];

function objectsOf(options: InstallOptions = {}, more: object = {}) {
  const operator = defineOperator({ name: "web", controllers, resources: [Zone], ...more });
  return installFor(operator["~definition"], options).map(({ object }) => object);
}

function podOf(options: InstallOptions = {}, more: object = {}) {
  const deployment = objectsOf(options, more).find(({ kind }) => kind === "Deployment") as Deployment;
  const pod = deployment.spec?.template.spec;
  return { ...pod, container: pod?.containers[0] };
}

test("everything comes after what it needs, under Kubebuilder's names", () => {
  expect(objectsOf({}, { webhooks }).map(({ kind, metadata }) => `${kind} ${metadata.name}`)).toEqual([
    "CustomResourceDefinition sites.web.example.com",
    "CustomResourceDefinition zones.web.example.com",
    "Namespace web-system",
    "ServiceAccount web-controller-manager",
    "ClusterRole web-manager-role",
    "ClusterRoleBinding web-manager-rolebinding",
    "Role web-own-namespace-role",
    "RoleBinding web-own-namespace-rolebinding",
    "ClusterRole web-metrics-auth-role",
    "ClusterRoleBinding web-metrics-auth-rolebinding",
    "ClusterRole web-site-viewer-role",
    "ClusterRole web-site-editor-role",
    "ClusterRole web-zone-viewer-role",
    "ClusterRole web-zone-editor-role",
    "ClusterRole web-metrics-reader",
    "Deployment web-controller-manager",
    "PodDisruptionBudget web-controller-manager",
    "Service web-controller-manager-metrics-service",
    "Service web-webhook-service",
    "ValidatingWebhookConfiguration web-validating-webhook-configuration",
  ]);
});

test("options replace the operator's settings, and add to its args", () => {
  const install: InstallSettings = { image: "a:1", imagePullPolicy: "Never", args: ["--log-level=debug"] };
  const options = { image: "b:2", imagePullPolicy: undefined, namespaces: ["y", "x", "y"], args: ["--kube-api-qps=5"] };
  expect(podOf(options, { install }).container).toMatchObject({
    image: "b:2",
    imagePullPolicy: "Never",
    args: [
      "--leader-elect",
      "--namespace=x",
      "--namespace=y",
      "--metrics-secure",
      "--log-level=debug",
      "--kube-api-qps=5",
    ],
  });
});

test("the heap, the ports and the grace period follow the settings", () => {
  const args = ["--graceful-shutdown-timeout=2m", "--metrics-bind-address=0", "--health-probe-bind-address=:9000"];
  const pod = podOf({ args, resources: { limits: { memory: "1Gi" } } });
  expect(pod.container?.env).toEqual([{ name: "NODE_OPTIONS", value: "--max-old-space-size=768" }]);
  expect(pod.container?.ports).toEqual([{ name: "health", containerPort: 9000 }]);
  expect(pod.terminationGracePeriodSeconds).toBe(130);
  expect(objectsOf({ args }).map(({ kind }) => kind)).not.toContain("Service");
});

test("the Services, the probes and the monitor all lead to the ports that the flags name", () => {
  const args = [
    "--webhook-bind-address=:10250",
    "--metrics-bind-address",
    "[::]:9100",
    "--health-probe-bind-address=:9101",
  ];
  const objects = objectsOf({ args, serviceMonitor: true }, { webhooks });
  const { container } = podOf({ args }, { webhooks });
  const reached = (target) => container?.ports?.find(({ name }) => name === target)?.containerPort ?? target;
  const servicePorts = objects.filter(({ kind }) => kind === "Service").flatMap(({ spec }) => spec.ports);
  expect(servicePorts.map(({ targetPort }) => reached(targetPort))).toEqual([9100, 10250]);
  const probes = [container?.startupProbe, container?.livenessProbe, container?.readinessProbe];
  expect(probes.map((probe) => reached(probe?.httpGet?.port))).toEqual([9101, 9101, 9101]);
  expect(objects.at(-1)).toMatchObject({ spec: { endpoints: [{ port: servicePorts[0].name }] } });
});

test("the pod names no ids, which OpenShift would refuse, and is still never root", () => {
  expect(podOf({}).securityContext).toEqual({ runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } });
});

test("metrics that stay inside the pod get no Service", () => {
  expect(objectsOf({ args: ["--metrics-bind-address=127.0.0.1:8080"] }).at(-1)?.kind).toBe("PodDisruptionBudget");
});

test("cert-manager's certificate is mounted where the flag looks for it", () => {
  const { container } = podOf({ certManager: true, args: ["--webhook-cert-dir=/certs"] }, { webhooks });
  expect(container?.volumeMounts?.[1]).toMatchObject({ name: "certificate", mountPath: "/certs" });
});

test("the operator's own variables follow the heap's, or replace it", () => {
  const token = { name: "TOKEN", valueFrom: { secretKeyRef: { name: "api", key: "token" } } };
  expect(podOf({ env: [token] }).container?.env).toEqual([expect.objectContaining({ name: "NODE_OPTIONS" }), token]);
  const env = [{ name: "NODE_OPTIONS", value: "--inspect" }];
  expect(podOf({ env }).container?.env).toEqual(env);
  expect(() => podOf({ env: { TOKEN: "x" } as never })).toThrow("install.env");
});

test("only a pod that serves webhooks lingers before it stops", () => {
  expect(podOf().container?.lifecycle).toBeUndefined();
  expect(podOf({}, { webhooks })).toMatchObject({
    terminationGracePeriodSeconds: 35,
    container: { lifecycle: { preStop: { sleep: { seconds: 5 } } } },
  });
});

test("cert-manager's certificate is the one that is mounted and trusted", () => {
  const objects = objectsOf({ certManager: true }, { webhooks });
  const secretName = podOf({ certManager: true }, { webhooks }).volumes?.[1]?.secret?.secretName;
  const certificate = objects.find(({ spec }) => spec?.secretName === secretName);
  expect(certificate).toMatchObject({ spec: { secretName, dnsNames: ["web-webhook-service.web-system.svc"] } });
  expect(objects.at(-1)?.metadata.annotations).toEqual({
    "admissions.enforcer/disabled": "true",
    "cert-manager.io/inject-ca-from": `web-system/${certificate?.metadata.name}`,
  });
  const args = ["--metrics-secure=false"];
  expect(objectsOf({ certManager: true, args })).toEqual(objectsOf({ args }));
});

test("the monitor verifies the certificate that cert-manager issues for the metrics, and that the pod serves", () => {
  const options = { certManager: true, serviceMonitor: true };
  const objects = objectsOf(options);
  const { serverName, ca, ...rest } = objects.at(-1)?.spec.endpoints[0].tlsConfig ?? {};
  expect([serverName, rest]).toEqual(["web-controller-manager-metrics-service.web-system.svc", {}]);
  expect(objects.find(({ spec }) => spec?.secretName === ca.secret.name)?.spec.dnsNames).toEqual([serverName]);
  const { volumes, container } = podOf(options);
  const volume = volumes?.find(({ secret }) => secret?.secretName === ca.secret.name);
  const mount = container?.volumeMounts?.find(({ name }) => name === volume?.name);
  expect(container?.args?.at(-1)).toBe(`--metrics-cert-dir=${mount?.mountPath}`);
});

test.for<[InstallOptions, boolean]>([
  [{}, true],
  [{ namespaces: ["shop"] }, true],
  [{ namespaces: ["shop"], args: ["--metrics-secure=false"] }, false],
  [{ args: ["--metrics-bind-address=0"] }, false],
  [{ args: ["--metrics-bind-address=127.0.0.1:8080"] }, false],
  [{ args: ["--metrics-bind-address=127.0.0.1:8080", "--metrics-secure"] }, true],
])("with %j, the flag, the right to review and the reader role are there: %s", ([options, secure]) => {
  const roles = objectsOf(options).filter(({ kind }) => kind === "ClusterRole");
  const granted = roles.flatMap(({ rules }) => rules.flatMap((rule) => rule.resources ?? rule.nonResourceURLs));
  const found = ["tokenreviews", "subjectaccessreviews", "/metrics"].map((name) => granted.includes(name));
  expect([...found, podOf(options).container?.args?.includes("--metrics-secure")]).toEqual(Array(4).fill(secure));
});

test("a monitor of plain metrics sends no token", () => {
  const objects = objectsOf({ serviceMonitor: true, args: ["--metrics-secure", "false"] });
  expect(objects.at(-1)?.spec.endpoints).toEqual([{ port: "metrics", path: "/metrics", honorLabels: true }]);
  expect(objects.map(({ kind }) => kind)).not.toContain("Secret");
});

test("the NetworkPolicy leaves the webhooks open to the API server, and the metrics to labelled namespaces", () => {
  const policyOf = (more: object) =>
    objectsOf({ networkPolicy: true }, more).find(({ kind }) => kind === "NetworkPolicy")?.spec;
  const metrics = {
    from: [{ namespaceSelector: { matchLabels: { metrics: "enabled" } } }],
    ports: [{ port: "metrics" }],
  };
  expect(policyOf({})).toMatchObject({ policyTypes: ["Ingress"], ingress: [metrics] });
  expect(policyOf({ webhooks }).ingress[1]).toEqual({ ports: [{ protocol: "TCP", port: "webhook" }] });
});

test("with cert-manager the operator has no right to its certificate or to its webhook configurations", () => {
  const granted = (certManager: boolean) =>
    objectsOf({ certManager }, { webhooks }).flatMap(({ rules = [] }) => rules.flatMap(({ resources }) => resources));
  expect(granted(false).filter((resource) => !granted(true).includes(resource))).toEqual([
    "mutatingwebhookconfigurations",
    "validatingwebhookconfigurations",
    "secrets",
  ]);
});

test("an install may patch its webhook configurations, but neither create nor delete them", () => {
  const verbs = objectsOf({}, { webhooks })
    .flatMap(({ rules = [] }) => rules)
    .filter(({ apiGroups }) => apiGroups?.includes("admissionregistration.k8s.io"))
    .flatMap(({ verbs }) => verbs);
  expect([...new Set(verbs)]).toEqual(["get", "list", "watch", "patch"]);
});

test("roles join Kubernetes' own only on request, and only for namespaced kinds", () => {
  const joined = (options: InstallOptions) =>
    objectsOf(options).flatMap(({ metadata: { name, labels = {} } }) =>
      Object.keys(labels).flatMap((label) =>
        label.includes("aggregate") ? [`${name} ${label.split("-").at(-1)}`] : [],
      ),
    );
  expect(joined({})).toEqual([]);
  expect(joined({ aggregateRoles: true })).toEqual(["web-site-viewer-role view", "web-site-editor-role edit"]);
});

test("the longest name of an operator still gives Services that Kubernetes accepts", () => {
  const services = objectsOf({}, { name: "a".repeat(44), webhooks }).filter(({ kind }) => kind === "Service");
  expect(services.map(({ metadata }) => metadata.name?.length)).toEqual([63, 60]);
});

test.each<[object, string]>([
  [{ image: "" }, "install.image: Write an image"],
  [{ namespaces: [""] }, '"" is not a namespace\'s name'],
  [{ replica: 1 }, '"replica"'],
  [{ args: ["--log-levl=debug"] }, "install.args: unknown option '--log-levl=debug'"],
  [{ args: ["--namespace=a"] }, "Set `namespaces`"],
  [{ args: ["--enable-webhooks=false"] }, "must serve them"],
  [{ args: ["--webhook-url=https://127.0.0.1:9443"] }, "install.args: --webhook-url is for an operator outside"],
  [{ args: ["--webhook-bind-address=:0"] }, "--webhook-bind-address needs a fixed port"],
  [{ args: ["--webhook-bind-address=localhost:9443"] }, "--webhook-bind-address must be reachable"],
  [{ args: ["--health-probe-bind-address=[::1]:8081"] }, "--health-probe-bind-address must be reachable"],
  [{ args: ["--metrics-bind-address=:8081"] }, "--health-probe-bind-address has the same port as --metrics-bind"],
  [{ args: ["--metrics-bind-address=0"], serviceMonitor: true }, "nothing to scrape"],
  [{ args: ["--metrics-secure=false", "--metrics-cert-dir=/a"] }, "--metrics-cert-dir needs --metrics-secure"],
  [{ alerts: true }, "install.alerts: Turn on `serviceMonitor`"],
  [{ ownAlerts: [{ alert: "Late", expr: "up", for: "5 min" }] }, "install.ownAlerts.0.for: Write a duration"],
  [{ resources: { limits: { memory: "512MB" } } }, "install.resources.limits.memory: Write a quantity"],
  [{ resources: { requests: { memory: "1Gi" } } }, "1Gi, is above its limit, 512Mi"],
])("%j is refused", (install, message) => {
  expect(() => objectsOf({}, { install, webhooks })).toThrow(message);
});
