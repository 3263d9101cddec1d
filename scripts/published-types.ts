// Kubernetes' OpenAPI → the text of the table from which `podSpec()` and its like are built.
import type { PublishedField, PublishedType } from "../src/kinds/schemas/published-type.ts";
import type { Cluster } from "../src/testing/cluster.ts";

export const TABLE_FILE = "src/kinds/schemas/published.generated.ts";

const DOCUMENTS = ["api/v1", ...["apps", "batch", "networking.k8s.io", "policy"].map((group) => `apis/${group}/v1`)];
const ROOTS = ["batch.v1.JobTemplateSpec", "core.v1.ServiceSpec"];
const IMPORT_ONLY_ROOTS = [
  "apps.v1.DaemonSetSpec",
  "apps.v1.DeploymentSpec",
  "apps.v1.StatefulSetSpec",
  "batch.v1.CronJobSpec",
  "networking.v1.IngressSpec",
  "networking.v1.NetworkPolicySpec",
  "policy.v1.PodDisruptionBudgetSpec",
];
const SCALARS = ["IntOrString", "Quantity", "Time"];

// Where controller-gen reads the Go source otherwise than the API server does, it is followed, so that these schemas
// can take the place of those in a Go operator's CRD.
const EMBEDDED_METADATA = ["annotations", "finalizers", "labels", "name", "namespace"];
/** They embed a LocalObjectReference, which is atomic. */
const ALSO_ATOMIC = [
  "ConfigMapEnvSource",
  "ConfigMapProjection",
  "ConfigMapVolumeSource",
  "SecretEnvSource",
  "SecretProjection",
];
const CORRECTIONS: Record<string, Partial<PublishedField>> = {
  "AzureDiskVolumeSource.cachingMode": { default: undefined },
  "AzureDiskVolumeSource.kind": { default: undefined },
  "ObjectMeta.finalizers": { list: "atomic" },
  "PodFailurePolicyOnPodConditionsPattern.status": { required: undefined },
};

interface OpenApi {
  readonly $ref?: string;
  readonly allOf?: readonly OpenApi[];
  readonly type?: string;
  readonly format?: string;
  readonly description?: string;
  readonly default?: unknown;
  readonly enum?: readonly string[];
  readonly required?: readonly string[];
  readonly properties?: Readonly<Record<string, OpenApi>>;
  readonly items?: OpenApi;
  readonly additionalProperties?: OpenApi;
  readonly "x-kubernetes-list-type"?: "atomic" | "set" | "map";
  readonly "x-kubernetes-list-map-keys"?: readonly string[];
  readonly "x-kubernetes-map-type"?: string;
}

export async function tableText(cluster: Cluster): Promise<string> {
  const read = async (path: string): Promise<string> => cluster.kubectl(["get", "--raw", path]);
  const { major, minor } = JSON.parse(await read("/version"));
  const schemas: Record<string, OpenApi> = {};
  for (const path of DOCUMENTS)
    Object.assign(schemas, JSON.parse(await read(`/openapi/v3/${path}`)).components.schemas);
  const embedded = typesIn(schemas, ROOTS);
  const others = typesIn(schemas, IMPORT_ONLY_ROOTS).filter(([name]) => !embedded.some(([each]) => each === name));
  return `// biome-ignore-all format: one line for each field
// \`make schemas\` wrote this file from the OpenAPI of Kubernetes ${major}.${minor}. Do not edit it.
// The types and their descriptions are Copyright The Kubernetes Authors, under the Apache License, Version 2.0.
// The descriptions have been shortened.
import type { PublishedType } from "./published-type.ts";

export const PUBLISHED_TYPES: Readonly<Record<string, PublishedType>> = {
${linesOf(embedded)}
};

/** No schema is built from these. \`trimtab import\` knows them when it meets them in a CRD. */
export const IMPORT_ONLY_TYPES: Readonly<Record<string, PublishedType>> = {
${linesOf(others)}
};
`;
}

function linesOf(types: readonly [string, PublishedType][]): string {
  const literal = (value: object): string => JSON.stringify(value).replace(/(?<=[{,])"(\w+)":/g, "$1:");
  const lines = types.flatMap(([name, { fields, ...rest }]) => [
    `  ${name}: ${literal(rest).slice(0, -1)},fields:{`,
    ...Object.entries(fields).map(([key, field]) => `    ${key}: ${literal(field)},`),
    "  }},",
  ]);
  return lines.join("\n");
}

function typesIn(schemas: Record<string, OpenApi>, roots: readonly string[]): [string, PublishedType][] {
  // The set grows while it is read.
  const ids = new Set(roots.map((root) => `io.k8s.api.${root}`));
  const types: [string, PublishedType][] = [];
  for (const id of ids) {
    const name = shortName(id);
    const schema = schemas[id];
    if (!schema?.properties) throw new Error(`${id} is no object with fields. Teach this script what it is.`);
    const fields = Object.entries(schema.properties)
      .filter(([key]) => name !== "ObjectMeta" || EMBEDDED_METADATA.includes(key))
      .map(([key, property]) => {
        const field = fieldOf(property, schema.required?.includes(key) ?? false, schemas, ids);
        return [key, { ...field, ...CORRECTIONS[`${name}.${key}`] }];
      });
    const atomic = schema["x-kubernetes-map-type"] === "atomic" || ALSO_ATOMIC.includes(name) || undefined;
    types.push([name, { description: summaryOf(schema.description), atomic, fields: Object.fromEntries(fields) }]);
  }
  return types.sort(([a], [b]) => (a < b ? -1 : 1));
}

function fieldOf(
  property: OpenApi,
  required: boolean,
  schemas: Record<string, OpenApi>,
  ids: Set<string>,
): PublishedField {
  const value = property.items ?? property.additionalProperties ?? property;
  const id = (value.allOf?.[0] ?? value).$ref?.split("/").at(-1);
  const type = id ? shortName(id) : (value.format ?? value.type ?? "");
  if (id && !SCALARS.includes(type)) ids.add(id);
  const listType = property["x-kubernetes-list-type"] ?? "atomic";
  // Go's zero value is published as the default of every struct and required field, and nothing fills it in.
  const hasDefault = !required && typeof property.default !== "object";
  return {
    type,
    list: property.items && (listType === "map" ? property["x-kubernetes-list-map-keys"] : listType),
    map: property.additionalProperties && (property["x-kubernetes-map-type"] === "atomic" ? "atomic" : "granular"),
    required: required || undefined,
    default: hasDefault ? (property.default as PublishedField["default"]) : undefined,
    values: value.enum,
    description: summaryOf(property.description ?? schemas[id ?? ""]?.description),
  };
}

function shortName(id: string): string {
  return id.slice(id.lastIndexOf(".") + 1);
}

/** The first sentence. In full, the descriptions of one pod template are larger than `kubectl apply` takes. */
function summaryOf(description = ""): string {
  const sentences = description.split(/\s*\n\s*|\s+(?=More info:)|(?<=\.)(?<!\b(?:e\.g|i\.e|[eE]x|etc)\.)\s+/);
  // Some start with "Required." or "Optional.".
  const sentence = (sentences.find((each) => each.includes(" ")) ?? description).replace(/\s+/g, " ");
  return /\bDeprecated:/i.test(description) && !/deprecated/i.test(sentence) ? `Deprecated. ${sentence}` : sentence;
}
