// Real kustomize and Helm, with no cluster: both must give exactly the objects of `installFor`.

import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { defineOperator, defineResource, type Operator, z } from "trimtab";
import { describe, expect, type TestContext, test } from "vitest";
import application from "../../operators/application/src/operator.ts";
import webapp from "../../operators/webapp/src/operator.ts";
import { syncFiles } from "../../src/cli/project/write-manifests.ts";
import { manifestFiles } from "../../src/manifests/files.ts";
import { installFor } from "../../src/manifests/install.ts";
import type { InstallOptions } from "../../src/manifests/settings.ts";
import { helm, kustomize, OPERATORS, objectsIn, type Rendered, scratchFolder } from "../support/rendering.ts";
import { lacksTools } from "../support/tools.ts";

function byName(objects: readonly object[]) {
  const named = (objects as Rendered[]).map((o) => [`${o.kind} ${o.metadata.namespace} ${o.metadata.name}`, o]);
  const map = Object.fromEntries(named);
  expect(Object.keys(map)).toHaveLength(objects.length);
  return map;
}

function installed(operator: Operator, options: InstallOptions = {}) {
  return installFor(operator["~definition"], options).map(({ object }) => object);
}

/** A chart has no Namespace, and keeps its CRDs. */
function asChart(objects: readonly object[]) {
  return byName(
    (structuredClone(objects) as Rendered[]).flatMap((object) => {
      if (object.kind === "CustomResourceDefinition")
        object.metadata.annotations = { ...object.metadata.annotations, "helm.sh/resource-policy": "keep" };
      return object.kind === "Namespace" ? [] : [object];
    }),
  );
}

function generated(t: TestContext, operator: Operator, options: InstallOptions = {}) {
  const folder = scratchFolder(t);
  syncFiles(folder, manifestFiles(operator["~definition"], options));
  return folder;
}

async function template(
  t: TestContext,
  project: string,
  namespace: string,
  values: object | string = {},
  ...flags: string[]
) {
  const home = scratchFolder(t);
  writeFileSync(join(home, "values.yaml"), typeof values === "string" ? values : JSON.stringify(values));
  const args = ["template", "any", join(project, "config/chart"), "-n", namespace, "-f", join(home, "values.yaml")];
  return objectsIn(await helm(home, [...args, ...flags]));
}

describe.skipIf(lacksTools("helm", "kustomize"))("kustomize and Helm", () => {
  async function expectAgreement(t: TestContext, project: string, operator: Operator, options: InstallOptions = {}) {
    const objects = installed(operator, options);
    expect(byName(await kustomize(join(project, "config/default")))).toEqual(byName(objects));
    expect(byName(await template(t, project, `${operator.name}-system`))).toEqual(asChart(objects));
    const report = await helm(scratchFolder(t), ["lint", "--strict", join(project, "config/chart")]);
    expect(report).toContain("0 chart(s) failed");
  }

  test.for(OPERATORS)("agree on the generated files of %s", async (name, t) => {
    const operator = (await import(resolve("operators", name, "src/operator.ts"))).default;
    await expectAgreement(t, join("operators", name), operator);
  });

  test("agree when every setting is changed", async (t) => {
    const options: InstallOptions = {
      image: `registry.example.com:5000/team/web:1.10@sha256:${"0".repeat(64)}`,
      imagePullPolicy: "Never",
      namespaces: ["no", "123", "webapp-operator-system"],
      replicas: 0,
      args: [
        "--graceful-shutdown-timeout=1m",
        "--leader-election-id={{ .Release.Name }}",
        "--webhook-bind-address=:10250",
      ],
      env: [{ name: "TOKEN", valueFrom: { secretKeyRef: { name: "api", key: "token" } } }],
      resources: { limits: { memory: "1.5G", cpu: "2" } },
      serviceMonitor: true,
      alerts: true,
      ownAlerts: [{ alert: "Down", expr: "up == 0", annotations: { summary: "{{ $labels.pod }}\n`is` down" } }],
      dashboard: true,
      networkPolicy: true,
      certManager: true,
      aggregateRoles: true,
    };
    await expectAgreement(t, generated(t, webapp, options), webapp, options);
  });

  test("leave an author's text as it is", async (t) => {
    const text = '{{ fail "ran" }} {{{- x -}}} <no value> $& $(HOME)\n---\n# on: "\\\t\u00e9\n';
    const spec = z.object({ on: z.string().default(text).describe(text), no: z.string().regex(/^\{{2}a$/) });
    const resources = [defineResource({ group: "web.example.com", version: "v1", kind: "Site", spec })];
    const operator = defineOperator({ name: "web", resources });
    await expectAgreement(t, generated(t, operator), operator);
  });

  test.for([
    { namespaces: ["b", "a", "123"], certManager: false },
    { namespaces: ["a"], certManager: true },
    { namespaces: [], certManager: true },
  ])("the chart's values do what the settings %j do", async ({ namespaces, certManager }, t) => {
    const same = { namespaces, replicas: 3, args: ["--max-cpu=2"], resources: { limits: { memory: "2Gi" } } };
    const values = { ...same, certManager: { enabled: certManager }, serviceMonitor: { enabled: true } };
    expect(byName(await template(t, "operators/webapp", "123", values))).toEqual(
      asChart(installed(webapp, { ...same, certManager, serviceMonitor: true, namespace: "123" })),
    );
  });

  test.for(
    [
      ["--webhook-bind-address=:1", "--webhook-bind-address", ":10250", "--leader-elect", "--webhook-cert-dir=/a=b"],
      ["--metrics-bind-address=[::]:09100", "--enable-webhooks", "--health-probe-bind-address", "0"],
      ["--metrics-bind-address=127.0.0.1:8080", "--health-probe-bind-address=$(POD_IP):9101"],
      ["--metrics-bind-address=127.0.0.1:8080", "--metrics-secure", "--metrics-cert-dir", "/certs"],
      ["--metrics-secure", "--metrics-secure", "False"],
    ].map((args) => ({ args })),
  )("the chart's args $args do what install.args do", async ({ args }, t) => {
    expect(byName(await template(t, "operators/webapp", "ops", { args, certManager: { enabled: true } }))).toEqual(
      asChart(installed(webapp, { args, certManager: true, namespace: "ops" })),
    );
  });

  test.for([[], ["--metrics-secure=false"]].map((args) => ({ args })))(
    "the chart's values turn monitoring on without webhooks, with the args $args",
    async ({ args }, t) => {
      const names = ["serviceMonitor", "alerts", "dashboard", "networkPolicy", "certManager"];
      const all = (value: unknown) => ({ args, ...Object.fromEntries(names.map((name) => [name, value])) });
      expect(byName(await template(t, "operators/application", "ops", all({ enabled: true })))).toEqual(
        asChart(installed(application, { ...all(true), namespace: "ops" })),
      );
    },
  );

  test("the chart gives the monitor a tlsConfig, and keeps the operator's cloud role from the scraper", async (t) => {
    const tlsConfig = { serverName: "metrics.example.com" };
    const values = { serviceMonitor: { enabled: true, tlsConfig }, serviceAccount: { annotations: { role: "admin" } } };
    const objects = await template(t, "operators/application", "ops", { ...values, crds: false });
    expect(objects.find(({ kind }) => kind === "ServiceMonitor")?.spec.endpoints[0].tlsConfig).toEqual(tlsConfig);
    const accounts = objects.filter(({ kind }) => kind === "ServiceAccount");
    expect(Object.fromEntries(accounts.map(({ metadata }) => [metadata.name, metadata.annotations]))).toStrictEqual({
      "application-operator-controller-manager": { role: "admin" },
      "application-operator-metrics-scraper": undefined,
    });
  });

  test("the chart opens the usual ports again when its args replace those that closed them", async (t) => {
    const operator = defineOperator({ name: "web" });
    const options = { args: ["--metrics-bind-address=0", "--health-probe-bind-address=0"] };
    const project = generated(t, operator, options);
    await expectAgreement(t, project, operator, options);
    expect(byName(await template(t, project, "web-system", { args: [] }))).toEqual(asChart(installed(operator)));
  });

  test.for(["7310254", "1.10", "0", "0123", "12e4"])("--set image.tag=%s gives that tag", async (tag, t) => {
    const objects = await template(t, "operators/application", "ops", { crds: false }, `--set=image.tag=${tag}`);
    const image = objects.find(({ kind }) => kind === "Deployment")?.spec.template.spec.containers[0].image;
    expect(image).toBe(`controller:${tag}`);
  });

  test("the chart keeps numbers where numbers belong, and takes null for a value that is left out", async (t) => {
    const values = `
      global: { team: a }
      replicas: 1000000
      resources: { limits: { memory: 2147483648, cpu: 0.5 }, requests: null }
      podSecurityContext: { runAsUser: 1000680000, runAsGroup: null }
      podLabels: { version: "1.10", canary: "no" }
      env: [{ name: EMPTY, value: null }]
      serviceAccount: null
      certManager: null`;
    const objects = await template(t, "operators/webapp", "ops", values);
    const env = [{ value: "--max-old-space-size=1536" }, { name: "EMPTY" }];
    const containers = [{ env, resources: { limits: { memory: 2147483648, cpu: 0.5 } } }];
    const spec = { securityContext: { runAsUser: 1000680000 }, containers };
    expect(objects.find(({ kind }) => kind === "Deployment")).toMatchObject({
      spec: { replicas: 1000000, template: { metadata: { labels: { version: "1.10", canary: "no" } }, spec } },
    });
  });

  test("the chart names every value that YAML gave the wrong type, and one that is misspelt", async (t) => {
    const wrong = {
      "image: { repository: 10, tag: 1.10, digest: 1e5, pullPolicy: no }": "repository tag digest pullPolicy",
      "imagePullSecrets: [{ name: 0123 }]": "0/name",
      "replicas: '2'": "",
      "namespaces: [no, 0123, '']": "0 1 2",
      "args: [--max-cpu, 1.50]": "1",
      "env: [{ name: Y, value: 1.10 }, { name: a, valueFrom: { secretKeyRef: { name: a, key: on } } }]":
        "0/name 0/value 1/valueFrom/secretKeyRef/key",
      "volumes: [{ name: a, csi: { driver: a, volumeAttributes: { tls: yes } } }]": "0/csi/volumeAttributes/tls",
      "volumeMounts: [{ name: a, mountPath: /a, subPath: 1.0, readOnly: 'false' }]": "0/subPath 0/readOnly",
      "resources: { limits: { cpu: true, memory: 512MB } }": "limits/cpu limits/memory",
      "terminationGracePeriodSeconds: 30s": "",
      "podSecurityContext: { runAsUser: '1000', sysctls: [{ name: a, value: 010 }] }": "runAsUser sysctls/0/value",
      "podLabels: { version: 1.10 }": "version",
      "podAnnotations: { scrape: true }": "scrape",
      "serviceAccount: { annotations: { account: 012345670123 } }": "annotations/account",
      "nodeSelector: { spot: off }": "spot",
      "tolerations: [{ key: spot, value: true }]": "0/value",
      "affinity: { podAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ namespaces: [no] }] } }":
        "podAffinity/requiredDuringSchedulingIgnoredDuringExecution/0/namespaces/0",
      "priorityClassName: 1000": "",
      "topologySpreadConstraints: [{ labelSelector: { matchLabels: { a: 1 } } }]": "0/labelSelector/matchLabels/a",
      "crds: 'false'": "",
      "aggregateRoles: 'false'": "",
      "serviceMonitor: { enabled: 'no', labels: { release: 1.10 } }": "enabled labels/release",
      "alerts: { enabled: 'no', labels: { release: 1.10 } }": "enabled labels/release",
      "dashboard: { enabled: 'no', labels: { grafana_dashboard: 1 } }": "enabled labels/grafana_dashboard",
      "networkPolicy: { enabled: 'no' }": "enabled",
      "certManager: { enabled: 'false' }": "enabled",
    };
    const nameOf = (line: string) => line.split(":")[0];
    const offered = objectsIn(readFileSync("operators/webapp/config/chart/values.yaml", "utf8"))[0] ?? {};
    expect(Object.keys(wrong).map(nameOf)).toEqual(Object.keys(offered));
    const values = [...Object.keys(wrong), "namespace: shop"].join("\n");
    const refusal = await template(t, "operators/webapp", "ops", values).then(() => "", String);
    for (const [line, paths] of Object.entries(wrong)) {
      for (const path of paths.split(" ")) expect(refusal).toContain(`'/${nameOf(line)}${path && `/${path}`}'`);
    }
    expect(refusal).toContain("'namespace' not allowed");
  });

  test("the chart's other values reach the pod", async (t) => {
    const placement = {
      imagePullSecrets: [{ name: "pull" }],
      nodeSelector: { pool: "infra" },
      tolerations: [{ operator: "Exists" }],
      affinity: { nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [] } },
      priorityClassName: "high",
    };
    const env = [{ name: "NODE_OPTIONS", value: "{{ mine }}" }];
    const annotations = { "example.com/role": "admin" };
    const podLabels = { team: "a", "control-plane": "other" };
    const values = { ...placement, env, podLabels, podAnnotations: annotations, serviceAccount: { annotations } };
    const objects = await template(t, "operators/webapp", "ops", { ...values, crds: false });
    const ofKind = (name: string) => objects.find(({ kind }) => kind === name);
    const metadata = { annotations, labels: { team: "a", "control-plane": "controller-manager" } };
    expect(ofKind("Deployment")).toMatchObject({
      spec: { template: { metadata, spec: { ...placement, containers: [{ env }] } } },
    });
    expect(ofKind("ServiceAccount")?.metadata.annotations).toEqual(annotations);
    expect(ofKind("CustomResourceDefinition")).toBeUndefined();
  });

  test.for([false, true])("the chart's volumes join the pod's own, with certManager %s", async (enabled, t) => {
    const podWith = async (values: object) =>
      (await template(t, "operators/webapp", "ops", { ...values, certManager: { enabled } })).find(
        ({ kind }) => kind === "Deployment",
      )?.spec.template.spec;
    const volumes = [{ name: "ca", configMap: { name: "rds-ca" } }];
    const volumeMounts = [{ name: "ca", mountPath: "/rds" }];
    const [own, more] = await Promise.all([podWith({}), podWith({ volumes, volumeMounts })]);
    expect(more.volumes).toEqual([...own.volumes, ...volumes]);
    expect(more.containers[0].volumeMounts).toEqual([...own.containers[0].volumeMounts, ...volumeMounts]);
  });

  test.for([
    [{ namespaces: "" }, "'/namespaces': got string, want array"],
    [{ namespaces: null }, "namespaces"],
    [{ namespaces: ['a"b'] }, "'/namespaces/0'"],
    [{ resources: { limits: { memory: "512m" } } }, "write 512m in a unit"],
    ["image: { tag: 1.0 }", "image.tag is the number 1,"],
    [{ args: ["--webhook-bind-address=10250"] }, "args: --webhook-bind-address needs a fixed port"],
    [{ args: ["--health-probe-bind-address=[::1]:8081"] }, "--health-probe-bind-address must be reachable"],
    [{ args: ["--webhook-bind-address=:8080"] }, "has the same port as --metrics-bind-address"],
    [{ args: ["--webhook-url", "https://127.0.0.1:9443"] }, "--webhook-url is for an operator outside"],
    [{ args: ["--enable-webhooks=false"] }, "must serve them"],
    [{ args: ["--metrics-bind-address=0"], serviceMonitor: { enabled: true } }, "nothing to scrape"],
    [{ args: ["--metrics-secure=false", "--metrics-cert-dir=/a"] }, "--metrics-cert-dir needs --metrics-secure"],
    [{ alerts: { enabled: true } }, "alerts: Turn on `serviceMonitor`"],
  ] as const)("the chart refuses %j", async ([values, message], t) => {
    await expect(template(t, "operators/webapp", "ops", values)).rejects.toThrow(message);
  });

  test("the overlay in the manual sets the image", async (t) => {
    const project = generated(t, webapp);
    const [, overlay = ""] = /```yaml\n(.*?)```/s.exec(readFileSync("docs/guides/deploying.md", "utf8")) ?? [];
    mkdirSync(join(project, "config/production"));
    writeFileSync(join(project, "config/production/kustomization.yaml"), overlay);
    expect(byName(await kustomize(join(project, "config/production")))).toEqual(
      byName(installed(webapp, { image: "registry.example.com/site-operator:v1.2.0" })),
    );
  });

  test("the manual's patch and values turn traces on", async (t) => {
    const blocks = readFileSync("docs/guides/tracing.md", "utf8").matchAll(/```yaml\n(.*?)```/gs);
    const [patch, values] = [...blocks].map(([, text]) => text);
    const env = [{ name: "OTEL_EXPORTER_OTLP_ENDPOINT", value: "http://collector.monitoring:4318" }];
    const envOf = (objects) => objects.find(({ kind }) => kind === "Deployment").spec.template.spec.containers[0].env;
    const project = generated(t, webapp);
    writeFileSync(join(project, "kustomization.yaml"), `resources: [config/default]\n${patch}`);
    const expected = envOf(installed(webapp, { env }));
    expect(envOf(await kustomize(project))).toEqual(expected);
    expect(envOf(await template(t, project, "ops", objectsIn(values)[0]))).toEqual(expected);
  });

  test("an overlay can move the install, webhooks and conversion included, to another namespace", async (t) => {
    const options = { serviceMonitor: true, alerts: true, dashboard: true, networkPolicy: true };
    const project = generated(t, webapp, options);
    writeFileSync(join(project, "kustomization.yaml"), "namespace: ops\nresources: [config/default]\n");
    expect(byName(await kustomize(project))).toEqual(byName(installed(webapp, { ...options, namespace: "ops" })));
  });
});

test("`trimtab manifests --namespace` writes Roles, and lists the cluster rules that remain", async (t) => {
  // Inside the checkout, where the package is found.
  const project = mkdtempSync(resolve("dist/.manifests-"));
  t.onTestFinished(() => rmSync(project, { recursive: true }));
  for (const part of ["src", "package.json"])
    cpSync(join("operators/webapp", part), join(project, part), { recursive: true });
  const trimtab = (...args: string[]) =>
    promisify(execFile)(process.execPath, [resolve("bin/trimtab.js"), "manifests", ...args], { cwd: project }).then(
      ({ stdout }) => stdout,
    );
  const output = await trimtab("--namespace", "shop", "--namespace", "blog");
  expect(output).toMatch(/Role in blog, shop\. These cluster rules remain:\n.*named webapps\.webapp\.example\.com/s);
  const roles = objectsIn(readFileSync(join(project, "config/rbac/role.yaml"), "utf8"));
  expect(roles.map(({ metadata }) => metadata.namespace)).toEqual([
    undefined,
    "blog",
    "shop",
    "webapp-operator-system",
  ]);
  expect(await trimtab("--check", "--namespace=blog,shop")).toContain("up to date");
  await expect(trimtab("--check")).rejects.toThrow(/These are stale.*config\/rbac\/role\.yaml/s);
});
