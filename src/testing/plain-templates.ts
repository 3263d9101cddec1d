// Values for `podSpec()` and its like. Their schemas take much that Kubernetes refuses, such as a container without an
// image, so a value that is drawn from one would hardly ever run.
import { isObject, type JsonObject, valueAt } from "../base/json.ts";
import type { Layers } from "../resource/schema/layers.ts";
import { publishedName } from "../resource/schema/structural.ts";

/** A harmless change to the value, which `word` tells from others. Without a value, a small one that works. */
type Edit = (value: unknown, word: string) => JsonObject;

function objectOr(value: unknown, fallback: JsonObject = {}): JsonObject {
  return isObject(value) ? value : fallback;
}

function listAt(value: unknown, field: string): unknown[] {
  const list = valueAt(value, [field]);
  return Array.isArray(list) ? list : [];
}

const metadata: Edit = (value, word) => ({
  ...objectOr(value),
  labels: { ...objectOr(valueAt(value, ["labels"])), [`example.com/${word}`]: word },
});

const container: Edit = (value, word) => ({
  ...objectOr(value, { name: word, image: `${word}.example/app` }),
  env: [...listAt(value, "env"), { name: word.toUpperCase(), value: word }],
});

const podSpec: Edit = (value, word) => {
  const [first, ...others] = listAt(value, "containers");
  return { ...objectOr(value), containers: [container(first, word), ...others] };
};

const jobSpec: Edit = (value, word) => {
  const job = objectOr(value, { template: { spec: { restartPolicy: "Never" } } });
  return { ...job, template: templateOf(podSpec)(job.template, word) };
};

/** Kubernetes lets next to nothing in a claim change. */
const claimSpec: Edit = (value) =>
  objectOr(value, { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } });

const serviceSpec: Edit = (value) => ({
  ...objectOr(value, { ports: [{ port: 80 }] }),
  publishNotReadyAddresses: !valueAt(value, ["publishNotReadyAddresses"]),
});

function templateOf(spec: Edit): Edit {
  return (value, word) => ({
    ...objectOr(value),
    metadata: metadata(valueAt(value, ["metadata"]), word),
    spec: spec(valueAt(value, ["spec"]), word),
  });
}

const EDITS: Readonly<Record<string, Edit>> = {
  Container: container,
  JobSpec: jobSpec,
  JobTemplateSpec: templateOf(jobSpec),
  ObjectMeta: metadata,
  PersistentVolumeClaimSpec: claimSpec,
  PersistentVolumeClaimTemplate: (value, word) => templateOf(claimSpec)(value ?? { metadata: { name: word } }, word),
  PodSpec: podSpec,
  PodTemplateSpec: templateOf(podSpec),
  ServiceSpec: serviceSpec,
};

/** Undefined unless the schema is one of Kubernetes' own types. */
export function templateEdit({ markers }: Layers): Edit | undefined {
  const [name] = markers.flatMap(({ override }) => publishedName(override?.title) ?? []);
  return name ? EDITS[name] : undefined;
}
