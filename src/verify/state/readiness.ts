// How a resource says that it is ready: by a condition, or by the value of a field.
import { UsageError } from "../../base/errors.ts";
import { valueAt } from "../../base/json.ts";
import { type Condition, conditionOf } from "../../object/conditions.ts";
import type { KubeObject } from "../../object/metadata.ts";
import { fieldOf } from "../../resource/schema/compare.ts";
import type { Structural } from "../../resource/schema/structural.ts";
import { type Snapshot, stallOf } from "./snapshot.ts";

type Resource = KubeObject | undefined;

export interface Reading {
  readonly isReady: boolean;
  /** As a diff shows it. */
  readonly path: string;
  readonly value: unknown;
  readonly why: string;
  /** The generation that it speaks of, if the operator says so. */
  readonly generation: unknown;
}

const CONDITION = /^[A-Za-z][\w./-]*$/;
const FIELD = /^(status(?:\.[\w-]+)+)=(.+)$/;

export function assertReadyRule(rule: string): void {
  if (FIELD.test(rule) || (CONDITION.test(rule) && !rule.startsWith("status."))) return;
  throw new UsageError(`ready: Write a condition's type, such as Available, or a field, such as status.phase=Running.`);
}

/** `schemas` are those of the kinds that a sample can have. */
export function assertReadyFields(rule: string | undefined, schemas: readonly Structural[]): void {
  const [, path, wanted = ""] = FIELD.exec(rule ?? "") ?? [];
  const isIn = (schema: Structural | undefined, [name, ...rest]: readonly string[]): boolean =>
    schema !== undefined && (name === undefined || isIn(fieldOf(schema, name), rest));
  for (const field of [path, wanted.startsWith("spec.") && wanted])
    if (field && !schemas.some((schema) => isIn(schema, field.split("."))))
      throw new UsageError(`ready: No CRD has the field ${field}.`);
}

export class Readiness {
  readonly #rule: string | undefined;
  readonly #types: readonly string[];

  constructor(rule: string | undefined, isTrimtab: boolean) {
    this.#rule = rule;
    this.#types = rule ? [rule] : isTrimtab ? ["Ready"] : ["Ready", "Available"];
  }

  /** Undefined if the resource says nothing, or speaks of an earlier generation. */
  read(resource: Resource): Reading | undefined {
    const reading = resource && (this.#field(resource) ?? this.#condition(resource));
    return (reading?.generation ?? resource?.metadata.generation) === resource?.metadata.generation
      ? reading
      : undefined;
  }

  isReady(resource: Resource): boolean {
    return this.read(resource)?.isReady ?? false;
  }

  /** Why a resource that tells of its readiness is not ready. */
  whyNot(resource: Resource): string | undefined {
    const reading = this.read(resource);
    return reading && !reading.isReady ? reading.why : undefined;
  }

  /** The operator itself says that it has nothing more to do for this generation. */
  hasEnded({ resource }: Snapshot): boolean {
    const reading = this.read(resource);
    const isDone = reading?.isReady && reading.generation === resource?.metadata.generation;
    return !resource?.metadata.deletionTimestamp && (isDone || stallOf(resource) !== undefined);
  }

  #field(resource: KubeObject): Reading | undefined {
    const [, path, wanted = ""] = FIELD.exec(this.#rule ?? "") ?? [];
    if (!path || !valueAt(resource, ["status"])) return undefined;
    const value = valueAt(resource, path.split("."));
    const expected = wanted.startsWith("spec.") ? valueAt(resource, wanted.split(".")) : wanted;
    return {
      // Go leaves a zero out.
      isReady: String(value ?? 0) === String(expected),
      ...{ path, value, generation: valueAt(resource, ["status", "observedGeneration"]) },
      why: `${path} is ${JSON.stringify(value) ?? "absent"}, and not ${expected}.`,
    };
  }

  #condition(resource: KubeObject): Reading | undefined {
    const holder = resource as { status?: { conditions?: Condition[] } };
    if (!Array.isArray(holder.status?.conditions)) return undefined;
    const condition = this.#types.map((type) => conditionOf(holder, type)).find(Boolean);
    return (
      condition && {
        isReady: condition.status === "True",
        path: `status.conditions[${condition.type}].status`,
        value: condition.status,
        why: `${condition.reason}: ${condition.message}`,
        generation: condition.observedGeneration ?? valueAt(resource, ["status", "observedGeneration"]),
      }
    );
  }
}
