import { readFileSync } from "node:fs";
import { defineResource, strictOnWrite, z } from "trimtab";
import * as kinds from "trimtab/kinds";
import { type Cluster, checkRoundTrips, eventually } from "trimtab/testing";
import { beforeAll, expect, test } from "vitest";
import { TABLE_FILE, tableText } from "../../scripts/published-types.ts";
import { appliedBytes, crdFor, MAX_APPLIED_BYTES } from "../../src/manifests/crd.ts";
import { referencePage } from "../../src/manifests/reference.ts";
import { parseObject } from "../../src/resource/parse.ts";
import { toStructural } from "../../src/resource/schema/convert.ts";
import { Specs } from "../../src/verify/inputs/specs.ts";
import { convertObject } from "../../src/webhook/conversion/convert.ts";
import { sharedCluster } from "../support/cluster.ts";
import { scheduledIn } from "../support/templates.ts";

const group = "templates.example.com";
const Scheduled = scheduledIn(group);
const resourceOf = (kind, shape) => defineResource({ group, version: "v1", kind, spec: z.object(shape) });
const Parts = resourceOf("Part", {
  service: kinds.serviceSpec().optional(),
  claims: z.array(kinds.persistentVolumeClaimTemplate()).optional(),
  newer: kinds.container({ "ports[*].newer": z.string().optional() }).optional(),
  strict: strictOnWrite(kinds.podSpec()).optional(),
});

const main = {
  name: "main",
  image: "shop.example/report:1",
  ports: [{ containerPort: 53 }, { containerPort: 53, protocol: "UDP" }],
  env: [{ name: "TOKEN", valueFrom: { secretKeyRef: { name: "token", key: "token" } } }],
  resources: { requests: { cpu: 1, memory: "1.5Gi" }, limits: { cpu: "1500m" } },
  startupProbe: { grpc: { port: 53 } },
  livenessProbe: { httpGet: { port: "dns" } },
  readinessProbe: { tcpSocket: { port: 53 } },
};
const volumes = [
  { name: "a", rbd: { monitors: ["m"], image: "i" } },
  { name: "b", configMap: { name: "b" } },
];

function scheduled(pod: object = { containers: [main], volumes, restartPolicy: "Never" }) {
  const metadata = { labels: { team: "shop" }, annotations: { "example.com/note": "kept" } };
  const jobTemplate = { metadata, spec: { template: { metadata, spec: pod } } };
  return {
    apiVersion: `${group}/v1`,
    kind: "Scheduled",
    metadata: { name: "a" },
    spec: { schedule: "x", jobTemplate },
  };
}

let cluster: Cluster;
let namespace: string;

async function stored(object) {
  const args = ["create", "--dry-run=server", "-o=json", "-n", namespace, "-f", "-"];
  return JSON.parse(await cluster.kubectl(args, { input: JSON.stringify(object) }));
}

const part = (spec) => stored({ apiVersion: `${group}/v1`, kind: "Part", metadata: { name: "a" }, spec });

beforeAll(async () => {
  cluster = await sharedCluster();
  namespace = await cluster.createNamespace();
  // Without --server-side, so that the CRDs must fit into kubectl's annotation.
  const input = JSON.stringify({ apiVersion: "v1", kind: "List", items: [Scheduled, Parts].map(crdFor) });
  await cluster.kubectl(["apply", "-f", "-"], { input });
  await eventually(() => Promise.all([stored(scheduled()), part({})]));
});

test("the table of types is what the API server publishes. If not, run `make schemas`", async () => {
  expect(readFileSync(TABLE_FILE, "utf8")).toBe(await tableText(cluster));
});

test("a template gives the same Job by way of a resource as it does directly", async () => {
  const resource = await stored(scheduled());
  const { object, problems } = parseObject(Scheduled, resource);
  expect(problems).toEqual([]);
  expect(object.spec).toEqual(resource.spec);
  const jobOf = async ({ metadata, spec }) => {
    const selector = { matchLabels: { team: "shop" } };
    const job = { metadata: { ...metadata, name: "a" }, spec: { ...spec, manualSelector: true, selector } };
    const made = await stored({ apiVersion: "batch/v1", kind: "Job", ...job });
    return [made.metadata.labels, made.metadata.annotations, made.spec];
  };
  expect(await jobOf(object.spec.jobTemplate)).toEqual(await jobOf(scheduled().spec.jobTemplate));
});

test.for([
  ['unknown field "spec.jobTemplate.spec.template.spec.contianers"', { contianers: [main] }],
  ["containers: Required value", {}],
  [
    "Duplicate value",
    { containers: [{ ...main, ports: [{ containerPort: 1 }, { containerPort: 1, protocol: "TCP" }] }] },
  ],
  ["limits.memory", { containers: [{ ...main, resources: { limits: { memory: "1 GB" } } }] }],
])("the API server refuses: %s", async ([message, pod]) => {
  await expect(stored(scheduled(pod))).rejects.toThrow(message);
});

test("kubectl explains a field deep in either version", async () => {
  const path = "scheduleds.spec.jobTemplate.spec.template.spec.containers.startupProbe.httpGet.scheme";
  for (const version of ["v1", "v2"]) {
    const explain = () => cluster.kubectl(["explain", path, `--api-version=${group}/${version}`]);
    await eventually(async () => expect(await explain()).toContain("to the host. (HTTP, HTTPS)"));
  }
});

test("a Service, claims and a field that was added are stored as written", async () => {
  const spec = {
    service: { selector: { a: "b" }, ports: [{ port: 80, targetPort: "http", protocol: "TCP" }] },
    claims: [{ metadata: { name: "data" }, spec: { resources: { requests: { storage: "1Gi" } } } }],
    newer: { name: "a", ports: [{ containerPort: 1, protocol: "TCP", newer: "kept" }] },
  };
  expect(parseObject(Parts, await part(spec)).object.spec).toEqual(spec);
  expect(kinds.container().parse(spec.newer).ports).toEqual([{ containerPort: 1, protocol: "TCP" }]);
  for (const path of ["ports.newer", "image.newer", "prots[*].newer", "ports[*]", ""])
    expect(() => kinds.container({ [path]: z.string() })).toThrow(`no object that could hold "${path}"`);
});

test("only strictOnWrite holds a field to Kubernetes' values, and it takes a long script", async () => {
  const pod = { containers: [{ name: "a", args: ["#".repeat(10_000)] }] };
  await part({ strict: pod });
  await stored(scheduled({ ...pod, restartPolicy: "Nevr" }));
  await expect(part({ strict: { ...pod, restartPolicy: "Nevr" } })).rejects.toThrow('Unsupported value: "Nevr"');
});

test("a CRD sheds as few descriptions as will make it fit, and none of its author's", () => {
  const described = (count: number) => {
    const shape = Array.from({ length: count }, (_, index) => [`t${index}`, kinds.podSpec().describe("Mine.")]);
    const crd = crdFor(resourceOf("Many", Object.fromEntries(shape)));
    const times = (text: string) => JSON.stringify(crd).split(text).length - 1;
    return { fits: appliedBytes(crd) < MAX_APPLIED_BYTES, own: times('"Mine."'), theirs: times("Image pull policy.") };
  };
  expect(described(1)).toEqual({ fits: true, own: 1, theirs: 3 });
  expect(described(4)).toMatchObject({ fits: true, own: 4 });
  expect(described(6)).toEqual({ fits: false, own: 6, theirs: 1 });
});

test("the reference page names a template, and does not list its fields", () => {
  expect(referencePage(crdFor(Scheduled))).toContain("| `jobTemplate` | Kubernetes' JobTemplateSpec | **required** |");
  const page = referencePage(crdFor(Parts));
  expect(page).toContain("Kubernetes' Container, with its own ports\\[\\*\\].newer");
  expect(page).not.toContain("imagePullPolicy");
});

test("conversion carries a template over, with nothing to keep in annotations", () => {
  const converted = convertObject(Scheduled, scheduled(), `${group}/v2`);
  expect(converted.metadata).toEqual({ name: "a" });
  expect(converted.spec).toMatchObject(scheduled().spec);
  checkRoundTrips(Scheduled, { runs: 10 });
});

test("verify changes a template as one field, in ways that Kubernetes takes", async () => {
  const manifest = scheduled();
  const hints = {
    "spec.jobTemplate.spec.backoffLimit": [7],
    "spec.jobTemplate.spec.template.spec.containers[*].image": ["hinted"],
    "spec.jobTemplate.metadata": [],
  };
  const specs = new Specs({ manifest, specSchema: () => Scheduled["~definition"].spec }, 1, hints, async () => true);
  const names = specs.fields.map(({ name }) => name);
  expect(names).toEqual(["spec.schedule", "spec.jobTemplate", "spec.jobTemplate.spec.backoffLimit"]);
  const variants = await specs.variants(manifest, specs.fields[1], 2);
  expect(variants).toHaveLength(2);
  for (const { metadata, spec } of variants.map((variant) => variant.spec.jobTemplate)) {
    expect(metadata).toEqual(manifest.spec.jobTemplate.metadata);
    const job = await stored({ apiVersion: "batch/v1", kind: "Job", metadata: { name: "a" }, spec });
    expect(job.spec.template.spec.containers).toMatchObject([{ image: "hinted", env: [main.env[0], {}] }]);
  }
});

test.for([
  ["v1", "Pod", kinds.podTemplateSpec],
  ["batch/v1", "Job", kinds.jobTemplateSpec],
  ["v1", "PersistentVolumeClaim", kinds.persistentVolumeClaimTemplate],
  ["v1", "Service", () => z.object({ spec: kinds.serviceSpec() })],
])("where a sample has no template, verify makes up one that is a valid %s %s", async ([apiVersion, kind, schema]) => {
  const manifest = { metadata: { name: "a" }, spec: {} };
  const specs = new Specs(
    { manifest, specSchema: () => z.object({ it: schema().optional() }) },
    1,
    {},
    async () => true,
  );
  const [variant] = await specs.variants(manifest, specs.fields[0], 1);
  await stored({ apiVersion, kind, ...variant.spec.it, metadata: { ...variant.spec.it.metadata, name: "a" } });
});

test("the schemas that are written by hand have the fields that Kubernetes publishes", () => {
  const paths = ({ properties = {}, items }, path = "") =>
    items
      ? paths(items, path)
      : Object.entries(properties).flatMap(([name, field]) => [`${path}.${name}`, ...paths(field, `${path}.${name}`)]);
  const pod = toStructural(kinds.podSpec(), "").properties;
  const inContainer = pod.containers.items.properties;
  for (const [schema, published] of [
    [kinds.envVar(), inContainer.env],
    [kinds.envFromSource(), inContainer.envFrom],
    [kinds.resourceRequirements(), inContainer.resources],
    [kinds.probe(), inContainer.livenessProbe],
    [kinds.securityContext(), inContainer.securityContext],
    [kinds.volumeMount(), inContainer.volumeMounts],
    [kinds.affinity(), pod.affinity],
    [kinds.toleration(), pod.tolerations],
    [kinds.topologySpreadConstraint(), pod.topologySpreadConstraints],
    [kinds.podSecurityContext(), pod.securityContext],
  ])
    expect(paths(toStructural(schema, "")).sort()).toEqual(paths(published).sort());
});
