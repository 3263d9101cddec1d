// The Secrets and ConfigMaps that a pod refers to.
import { canonicalJson, valueAt } from "../../base/json.ts";
import type { Pod } from "../../kinds/core.ts";
import type { KubeObject } from "../../object/metadata.ts";

export interface PodInput {
  readonly kind: "Secret" | "ConfigMap";
  readonly name: string;
  /** Without one, the pod takes every key. */
  readonly key?: string;
  readonly isOptional: boolean;
  /** The kubelet keeps a mounted folder current, but not a variable or a `subPath`. */
  readonly isReadOnce: boolean;
}

interface Reference {
  readonly name?: string;
  readonly secretName?: string;
  readonly key?: string;
  readonly optional?: boolean;
}

/** Not those that the resource's spec spells out as a pod's does. There the user has asked for Kubernetes' own ways. */
export function inputsOfPod({ spec }: Pod, resource: KubeObject | undefined): PodInput[] {
  const asked = canonicalJson(valueAt(resource, ["spec"]) ?? {});
  const input = (holder: object | undefined, isReadOnce: boolean): PodInput[] =>
    Object.entries((holder ?? {}) as Record<string, Reference>).flatMap(([field, reference]) => {
      const kind = /^secret/.test(field) ? "Secret" : /^configMap/.test(field) ? "ConfigMap" : undefined;
      const name = reference.name ?? reference.secretName;
      if (!kind || !name || new RegExp(`"${field}":\\{[^{}]*"(name|secretName)":"${name}"`).test(asked)) return [];
      return { kind, name, key: reference.key, isOptional: reference.optional === true, isReadOnce };
    });
  const containers = spec?.containers ?? [];
  const parts = containers.flatMap(({ volumeMounts = [] }) => volumeMounts).filter(({ subPath }) => subPath);
  return [
    ...containers.flatMap(({ env = [] }) => env).flatMap(({ valueFrom }) => input(valueFrom, true)),
    ...containers.flatMap(({ envFrom = [] }) => envFrom).flatMap((source) => input(source, true)),
    ...(spec?.volumes ?? []).flatMap((volume) =>
      input(
        volume,
        parts.some(({ name }) => name === volume.name),
      ),
    ),
  ];
}
