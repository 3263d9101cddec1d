// Edits that change a child's shape, and that merging the right values back in cannot undo: the result has two items
// where one was, or two arms of a union.
import { type JsonObject, valueAt } from "../../base/json.ts";
import type { KubeObject } from "../../object/metadata.ts";
import type { Edit } from "../inputs/edges.ts";
import type { Path } from "../state/paths.ts";

export interface Reshape extends Edit {
  /** Such as `key:ports` or `arm:readinessProbe`. */
  readonly name: string;
  /** The list item that the edit makes, if it may rightly be taken for the editor's own and stay. */
  readonly stranger?: { readonly list: Path; readonly key: string };
}

/** By list, the field by which Kubernetes tells its items apart. */
const KEYS: Readonly<Record<string, readonly string[]>> = {
  containers: ["name"],
  env: ["name"],
  ports: ["containerPort", "port"],
  volumeMounts: ["mountPath"],
};

const HANDLERS = ["exec", "httpGet", "tcpSocket", "grpc", "sleep"];

/** The unions of the built-in kinds: where each is, its arms, and the arms to put in their place. */
const UNIONS: readonly [at: RegExp, arms: readonly string[], others: JsonObject][] = [
  [/(Probe|\.preStop|\.postStart)$/, HANDLERS, { exec: { command: ["true"] }, httpGet: { port: 1 } }],
  [/\.env\.\d+$/, ["value", "valueFrom"], { value: "edited", valueFrom: { fieldRef: { fieldPath: "metadata.name" } } }],
  [
    /\.volumes\.\d+$/,
    ["configMap", "secret", "emptyDir", "persistentVolumeClaim", "projected"],
    { emptyDir: {}, downwardAPI: {} },
  ],
  [/\.backend\.service\.port$/, ["name", "number"], { name: "edited", number: 1 }],
  [/^spec$/, ["minAvailable", "maxUnavailable"], { minAvailable: 1, maxUnavailable: 1 }],
];

/** One of each sort, among the values at `paths`. */
export function reshapesOf(child: KubeObject, paths: readonly Path[]): Reshape[] {
  const holders = paths.flatMap((path) => path.map((_, length) => path.slice(0, length)));
  const all = holders.flatMap((path) => [...rekeyed(child, path), ...rearmed(child, path)]);
  return [...new Map(all.map((reshape) => [reshape.name, reshape])).values()];
}

function rekeyed(child: KubeObject, item: Path): Reshape[] {
  const list = String(item.at(-2));
  const key = Object.hasOwn(KEYS, list) && KEYS[list]?.find((name) => valueAt(child, [...item, name]) !== undefined);
  if (!key || typeof item.at(-1) !== "number") return [];
  const old = valueAt(child, [...item, key]);
  const value = typeof old === "number" ? old + 1 : `${old}-edited`;
  // A second copy of a container would fight the first for its ports.
  const stranger = list === "containers" ? undefined : { list: item.slice(0, -1), key };
  return [{ name: `key:${list}`, path: [...item, key], value, stranger }];
}

function rearmed(child: KubeObject, path: Path): Reshape[] {
  const union = valueAt(child, path) as JsonObject;
  return UNIONS.flatMap(([at, arms, others]) => {
    const arm = at.test(path.join(".")) && arms.find((name) => union[name] !== undefined);
    if (!arm) return [];
    const other = Object.entries(others).find(([name]) => name !== arm) as [string, unknown];
    const value = Object.fromEntries([...Object.entries(union).filter(([name]) => name !== arm), other]);
    return { name: `arm:${path.findLast((step) => typeof step === "string")}`, path, value };
  });
}
