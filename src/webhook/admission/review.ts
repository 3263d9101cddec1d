// Answers an AdmissionReview.
import { isDeepStrictEqual } from "node:util";
import jsonPatch from "fast-json-patch";
import * as z from "zod";
import { messageOf, toError } from "../../base/errors.ts";
import { deepFreeze, isObject, type JsonObject, jsonCopy, valueAt, withoutLargeIntegers } from "../../base/json.ts";
import type { Logger } from "../../base/logger.ts";
import { applyMergePatch } from "../../base/merge-patch.ts";
import { unlessAborted } from "../../base/signals.ts";
import type { Client } from "../../client/client.ts";
import type { KubeObject } from "../../object/metadata.ts";
import { matchesLabels } from "../../object/selector.ts";
import type { Problem } from "../../resource/parse.ts";
import { isResource } from "../../resource/resource.ts";
import { wasMistyped } from "../conversion/convert.ts";
import type { AdmissionContext } from "../define-webhook.ts";
import { BadRequest } from "../server.ts";
import { draftOf, judge, parsed } from "./functions.ts";
import { type Hook, scaledField } from "./hooks.ts";

const MOST_PROBLEMS = 100;

const anObject = z
  .custom<KubeObject>((value) => isObject(valueAt(value, ["metadata"])), "It has no metadata")
  .nullish();
const Review = z.object({
  request: z
    .object({
      uid: z.string(),
      operation: z.enum(["CREATE", "UPDATE", "DELETE"]),
      requestKind: z.object({ version: z.string() }).nullish(),
      subResource: z.string().optional(),
      name: z.string().optional(),
      namespace: z.string().optional(),
      dryRun: z.boolean().default(false),
      userInfo: z
        .object({
          username: z.string().default(""),
          uid: z.string().optional(),
          groups: z.array(z.string()).optional(),
        })
        .optional(),
      object: anObject,
      oldObject: anObject,
    })
    .refine(({ operation, object }) => operation === "DELETE" || object, "It has no object")
    .refine(({ operation, oldObject }) => operation === "CREATE" || oldObject, "It has no oldObject"),
});
type Request = z.output<typeof Review>["request"];

interface AdmissionParts {
  /** Requests can arrive while `setup` still runs. */
  readonly deps: Promise<unknown>;
  readonly client: Client;
  readonly log: Logger;
}

interface Call {
  readonly hook: Hook;
  readonly ctx: AdmissionContext;
  readonly deps: unknown;
}

export async function answerAdmissionReview(
  action: "mutate" | "validate",
  hook: Hook,
  parts: AdmissionParts,
  review: unknown,
  signal: AbortSignal,
): Promise<JsonObject> {
  const { data, error } = Review.safeParse(review);
  if (error) throw new BadRequest(`That is not an AdmissionReview. ${z.prettifyError(error)}`);
  const response = await respond(action, hook, parts, deepFreeze(data.request), signal);
  return {
    apiVersion: "admission.k8s.io/v1",
    kind: "AdmissionReview",
    response: { uid: data.request.uid, ...response },
  };
}

async function respond(
  action: "mutate" | "validate",
  hook: Hook,
  parts: AdmissionParts,
  request: Request,
  signal: AbortSignal,
): Promise<JsonObject> {
  const { operation, userInfo: user, dryRun, namespace, name } = request;
  const log = parts.log.child({ kind: hook.kind.kind, namespace, name, operation });
  let patch: readonly unknown[] = [];
  try {
    const { problems, warnings: given } = await judge(hook, { operation, user, dryRun, log, signal }, async (ctx) => {
      const call = { hook, ctx, deps: await unlessAborted(parts.deps, ctx.signal) };
      const object = request.object as KubeObject;
      const old = request.oldObject ?? undefined;
      if (operation === "DELETE") await validateDelete(call, old as KubeObject);
      else if (request.subResource === "scale") await validateScale(call, parts.client, request);
      else if (old && !changesContent(object, old) && !relabelsForeign(hook, object, old)) return;
      else if (action === "mutate") patch = await defaultsFor(call, object, request.requestKind?.version);
      else await validateWrite(call, object, old);
    });
    const warnings = given.map(asWarning);
    if (problems.length > 0) return { allowed: false, warnings, status: refusal(hook, request, problems) };
    if (patch.length === 0) return { allowed: true, warnings };
    return {
      allowed: true,
      warnings,
      patchType: "JSONPatch",
      patch: Buffer.from(JSON.stringify(patch)).toString("base64"),
    };
  } catch (error) {
    const message = `The webhook "${hook.name}" failed: ${messageOf(error)}`;
    log.error(message, { error: toError(error) });
    if (hook.failurePolicy === "Ignore" || request.subResource === "scale")
      return { allowed: true, warnings: [asWarning(message)] };
    return { allowed: false, status: { status: "Failure", code: 500, reason: "InternalError", message } };
  }
}

/** The API server drops a warning that holds a line break or another control character. */
function asWarning(text: string): string {
  return text.replace(/\p{Cc}+/gu, " ");
}

/** Anything else is let through untouched: a default added to it would turn it into a change that can be refused. */
function changesContent(object: KubeObject, old: KubeObject): boolean {
  const blank = { metadata: null, status: null };
  return !isDeepStrictEqual({ ...object, ...blank }, { ...old, ...blank });
}

/** A webhook on another party's kind is often about its labels, and must not be got round by a second write. */
function relabelsForeign({ kind }: Hook, { metadata }: KubeObject, { metadata: old }: KubeObject): boolean {
  if (isResource(kind) || old.deletionTimestamp) return false;
  return !isDeepStrictEqual([metadata.labels, metadata.annotations], [old.labels, old.annotations]);
}

async function defaultsFor({ hook, ctx, deps }: Call, given: KubeObject, sentAs?: string): Promise<unknown[]> {
  const { object, problems } = parsed(hook.kind, given);
  // The API server checks types only after this, and will refuse it then. It has not generated a name yet either.
  if (problems.some((problem) => problem.malformed && !isOfName(problem))) return [];
  // Without a patch, it checks the object as it was sent, and not what the converters made of it.
  if (isResource(hook.kind) && wasMistyped(hook.kind, given, sentAs)) return [];
  const draft = draftOf(given, object);
  await hook.default?.(draft, ctx, deps);
  return patchBetween(given, jsonCopy(draft));
}

/** The library rounds the numbers that it copies, so it only finds the places, and the values come from `to`. */
function patchBetween(from: object, to: object): unknown[] {
  const comparable = (value: object): object => withoutLargeIntegers(value, (integer) => `\0${integer}`) as object;
  return jsonPatch.compare(comparable(from), comparable(to)).map((step) => {
    const path = step.path.split("/").slice(1).map(jsonPatch.unescapePathComponent);
    return "value" in step ? { ...step, value: valueAt(to, path) } : step;
  });
}

async function validateWrite({ hook, ctx, deps }: Call, given: KubeObject, stored?: KubeObject): Promise<void> {
  const { object, problems: all } = parsed(hook.kind, given);
  const before = stored && parsed(hook.kind, stored);
  // A name cannot be mended by an update.
  const problems = before ? all.filter((problem) => !isOfName(problem)) : all;
  const malformed = problems.some((problem) => problem.malformed);
  if (hook.checksSchema || malformed) for (const { path, message } of problems) ctx.deny(path, message);
  if (malformed) return;
  await hook.validate?.(object, ctx, deps);
  if (!before) await hook.validateCreate?.(object, ctx, deps);
  // The function cannot cope with an old object of the wrong type, and must not stand in the way of its repair.
  else if (!before.problems.some((problem) => problem.malformed))
    await hook.validateUpdate?.(object, before.object, ctx, deps);
}

async function validateDelete({ hook, ctx, deps }: Call, stored: KubeObject): Promise<void> {
  await hook.validateDelete?.(parsed(hook.kind, stored).object, ctx, deps);
}

/** The request holds only a Scale, so the functions are shown the resource as it would become. */
async function validateScale(call: Call, client: Client, request: Request): Promise<void> {
  const { hook, ctx } = call;
  const field = scaledField(hook);
  const stored = field && (await client.get(hook.kind, request.object as KubeObject, { signal: ctx.signal }));
  if (!field || !stored || !matchesLabels(hook.objectSelector, stored.metadata.labels)) return;
  const replicas = valueAt(request.object, ["spec", "replicas"]) ?? 0;
  const change = field
    .split(".")
    .slice(1)
    .reduceRight<unknown>((value, key) => ({ [key]: value }), replicas);
  const scaled = applyMergePatch(stored, change) as KubeObject;
  if (changesContent(scaled, stored)) await validateWrite(call, scaled, stored);
}

function isOfName({ path }: Problem): boolean {
  return path === "metadata.name";
}

/** Shaped as the API server's own, which kubectl prints as a list of fields. */
function refusal({ kind: { group, kind } }: Hook, request: Request, problems: readonly Problem[]): JsonObject {
  const shown = problems.slice(0, MOST_PROBLEMS);
  return {
    status: "Failure",
    code: 422,
    reason: "Invalid",
    message: shown.map(({ path, message }) => (path ? `${path}: ${message}` : message)).join("; "),
    details: {
      group,
      kind,
      name: request.name || request.object?.metadata.name,
      causes: shown.map(({ path, message }) => ({ reason: "FieldValueInvalid", field: path, message })),
    },
  };
}
