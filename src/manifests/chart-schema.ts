// The chart's `values.schema.json`. YAML and `--set` turn text such as `1.10` or `no` into a number or a boolean, and
// a template takes the text "false" for true. With this, Helm names such a value instead.
import * as z from "zod";
import { envVar } from "../kinds/schemas/env.ts";
import { localObjectReference } from "../kinds/schemas/names.ts";
import { affinity, toleration, topologySpreadConstraint } from "../kinds/schemas/placement.ts";
import { podSecurityContext } from "../kinds/schemas/security.ts";
import { volume, volumeMount } from "../kinds/schemas/volumes.ts";
import { DNS_LABEL } from "../object/names.ts";
import { QUANTITY } from "../object/quantity.ts";

interface Schema {
  readonly type?: string | readonly string[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly additionalProperties?: Schema | boolean;
  readonly items?: Schema;
  readonly [keyword: string]: unknown;
}

export function valuesSchemaFile(): string {
  const text = { type: "string" };
  const toggle = { type: "boolean" };
  const count = { type: "integer", minimum: 0, maximum: 2 ** 31 - 1 };
  const textMap = { type: "object", additionalProperties: text };
  const amount = { type: ["string", "number", "null"], pattern: QUANTITY.source };
  const amounts = { type: "object", additionalProperties: amount };
  const values = fields({
    image: {
      ...fields({
        repository: { ...text, minLength: 1 },
        // The template tells an integer that is exact from one that may not be.
        tag: { type: ["string", "integer"] },
        digest: text,
        pullPolicy: { enum: ["", "Always", "IfNotPresent", "Never"] },
      }),
      required: ["repository"],
    },
    imagePullSecrets: typesOf(z.array(localObjectReference())),
    replicas: count,
    namespaces: { type: "array", items: { ...text, pattern: DNS_LABEL.source } },
    args: { type: "array", items: text },
    env: typesOf(z.array(envVar())),
    volumes: typesOf(z.array(volume())),
    volumeMounts: typesOf(z.array(volumeMount())),
    resources: fields({ requests: amounts, limits: amounts, claims: { type: "array" } }),
    terminationGracePeriodSeconds: count,
    podSecurityContext: typesOf(podSecurityContext()),
    podLabels: textMap,
    podAnnotations: textMap,
    serviceAccount: fields({ annotations: textMap }),
    nodeSelector: textMap,
    tolerations: typesOf(z.array(toleration())),
    affinity: typesOf(affinity()),
    priorityClassName: text,
    topologySpreadConstraints: typesOf(z.array(topologySpreadConstraint())),
    crds: toggle,
    aggregateRoles: toggle,
    serviceMonitor: fields({ enabled: toggle, labels: textMap, tlsConfig: { type: "object" } }),
    alerts: fields({ enabled: toggle, labels: textMap }),
    dashboard: fields({ enabled: toggle, labels: textMap }),
    networkPolicy: fields({ enabled: toggle }),
    certManager: fields({ enabled: toggle }),
    // A chart that depends on this one adds these.
    global: {},
    enabled: toggle,
  });
  // An empty `namespaces`, as from an unset variable, must not widen the operator to every namespace.
  const properties = { ...values.properties, namespaces: { ...values.properties?.namespaces, type: "array" } };
  const schema = { $schema: "http://json-schema.org/draft-07/schema#", ...values, properties };
  return `${JSON.stringify({ ...schema, required: ["image", "namespaces"] }, null, 2)}\n`;
}

/** A misspelt field is refused, because no template would read it. */
function fields(properties: Record<string, Schema>): Schema {
  return { type: "object", properties: mapValues(properties, orNull), additionalProperties: false };
}

/** Only the types of a part of a pod. The API server checks the rest, and may know fields that we do not. */
function typesOf(embedded: z.ZodType): Schema {
  const reduce = ({ type, properties, items, additionalProperties: others }: Schema): Schema => ({
    type,
    properties: properties && mapValues(properties, (field) => orNull(reduce(field))),
    items: items && reduce(items),
    additionalProperties: typeof others === "object" ? reduce(others) : undefined,
  });
  return reduce(z.toJSONSchema(embedded, { io: "input", unrepresentable: "any" }) as Schema);
}

/** Null is Helm's way to leave a value out. */
function orNull(schema: Schema): Schema {
  return schema.type ? { ...schema, type: [schema.type, "null"].flat() } : schema;
}

function mapValues(schemas: Readonly<Record<string, Schema>>, change: typeof orNull): Record<string, Schema> {
  return Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, change(schema)]));
}
