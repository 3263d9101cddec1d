// `ctx.status`, `ctx.condition` and `ctx.saveStatus`: what a run has to say in its resource's status.
import type * as z from "zod";
import { deepFreeze, isSameJson, type JsonObject, jsonCopy } from "../../base/json.ts";
import { createMergePatch } from "../../base/merge-patch.ts";
import type { CommonStatus } from "../../object/conditions.ts";
import type { KubeObject } from "../../object/metadata.ts";
import { safeParse } from "../../resource/parse.ts";
import { isResource } from "../../resource/resource.ts";
import type { Run } from "../run/run.ts";
import type { ConditionChanges, ConditionState } from "./conditions.ts";
import { writeStatusNow } from "./writes.ts";

export type WithStatus = KubeObject & { readonly status?: CommonStatus };

/** The changes that a run has made to its resource's status, and has not written yet. */
export class StatusDraft {
  readonly fields: JsonObject;
  /** The generation that the run began with. */
  readonly generation: number | undefined;
  readonly #run: Run;
  readonly #conditions = new Map<string, ConditionState | undefined>();
  #saved: JsonObject;
  /** A conditional save failed. The draft may hold an intent that was never recorded, and must not be written now. */
  #refused = false;

  constructor(run: Run) {
    const { conditions: _, observedGeneration: __, ...fields } = (run.resource as WithStatus).status ?? {};
    this.#run = run;
    this.generation = run.resource.metadata.generation;
    this.#saved = fields;
    this.fields = run.controller.definition.status === "none" ? deepFreeze(fields) : jsonCopy(fields);
  }

  setCondition(type: string, state: ConditionState | undefined): void {
    this.#assertWritable();
    this.#conditions.set(type, state);
  }

  /** The write is sent even if nothing changed, since the caller relies on the version having been checked. */
  async save(): Promise<void> {
    this.#assertWritable();
    const run = this.#run;
    const fields = this.checked(this.fields);
    const change = { fields: this.patchTo(fields), conditions: this.#conditions, generation: this.generation };
    this.#refused = true;
    run.resource = await writeStatusNow(run, change);
    this.#refused = false;
    this.#saved = fields;
  }

  /** The fields as they were last stored. */
  get saved(): JsonObject {
    return this.#saved;
  }

  /** What is left to write when the run ends. */
  get unsaved(): { readonly fields: JsonObject; readonly conditions: ConditionChanges } {
    if (this.#refused) return { fields: this.#saved, conditions: new Map() };
    return { fields: this.fields, conditions: this.#conditions };
  }

  patchTo(fields: JsonObject): JsonObject {
    return createMergePatch(this.#saved, fields) ?? {};
  }

  /** The fields as the server will store them, apart from the draft. Throws if a changed field does not fit the schema. */
  checked(draft: JsonObject): JsonObject {
    const { kind } = this.#run.controller.definition;
    if (isSameJson(draft, this.#saved)) return this.#saved;
    const fields = jsonCopy(draft);
    if (!isResource(kind)) return fields;
    for (const [name, value] of Object.entries(fields)) {
      if (isSameJson(value, this.#saved[name])) continue;
      const schema = kind["~definition"].status.shape[name] as z.ZodType | undefined;
      if (!schema) throw new TypeError(`status.${name} is not in the status schema of ${kind.kind}.`);
      const parsed = safeParse(schema, value);
      const issue = parsed.error?.issues[0];
      if (issue) throw new TypeError(`${["status", name, ...issue.path].join(".")} is invalid: ${issue.message}`);
      // Fields that the server would prune are dropped here. Otherwise each run would find a difference to write.
      fields[name] = jsonCopy(parsed.data);
    }
    return fields;
  }

  #assertWritable(): void {
    const { status, name, kind } = this.#run.controller.definition;
    if (status === "none") {
      throw new TypeError(
        `Controller "${name}" leaves the status of ${kind.kind} alone. Give it status: "fields" to write there.`,
      );
    }
  }
}
