import { isBuiltIn, isSecret, resourceName } from "../object/kind.ts";
import { keyOf, type MetadataInput } from "../object/metadata.ts";
import { isResource } from "../resource/resource.ts";
import type { ApiRequest } from "./backend.ts";
import { redactSecret } from "./secret-redaction.ts";
import type { Status, StatusCause } from "./status.ts";

interface RefusalContext {
  /** Names the server and the context. */
  readonly cluster?: string;
  readonly retryAfterMs?: number;
}

const MAX_MESSAGE_LENGTH = 2000;

/** The API server refused a request. */
export class ApiError extends Error {
  override readonly name = "ApiError";
  /** The HTTP status. */
  readonly code: number;
  /** The server's word for it, such as `NotFound`, `AlreadyExists`, `Conflict` or `Invalid`. */
  readonly reason: string;
  /** For an invalid object, each field at fault. */
  readonly causes: readonly StatusCause[];
  /** The server does not serve this kind at all, as when its CRD is not installed. */
  readonly kindMissing: boolean;
  /** How long the server asked to be left alone, if it did. */
  readonly retryAfterMs: number | undefined;

  /** @internal */
  constructor(request: ApiRequest, received: Status, context: RefusalContext = {}) {
    const sendsSecret = isSecret(request.kind) && ["create", "update", "patch"].includes(request.verb);
    const status = sendsSecret ? redactSecret(received, request.body) : received;
    super(`Cannot ${describeRequest(request)}: ${explain(request, status, context.cluster ?? "the API server")}`);
    const { retryAfterSeconds, causes = [] } = status.details ?? {};
    this.code = status.code;
    this.reason = status.reason ?? "";
    this.causes = causes;
    this.kindMissing = isUnknownPath(status) && !request.subresource;
    this.retryAfterMs = context.retryAfterMs ?? (retryAfterSeconds ? retryAfterSeconds * 1000 : undefined);
  }
}

/** The API server gave no answer. A write may or may not have taken effect. */
export class ConnectionError extends Error {
  override readonly name = "ConnectionError";
}

export function hasCode(error: unknown, ...codes: number[]): error is ApiError {
  return error instanceof ApiError && codes.includes(error.code);
}

/** The write named a uid, and another object has taken the name since. */
export function isReplaced(error: unknown): boolean {
  return hasCode(error, 422) && error.causes.some(({ field }) => field === "metadata.uid");
}

/** The server has waited in vain for its cache to reach the version that a list or watch asked for. */
export function isVersionTooNew(error: unknown): boolean {
  return hasCode(error, 504) && /too large resource version/i.test(error.message);
}

/** Why a disruption budget refused an eviction. That is a 429 too, though the server is not busy. */
export function disruptionRefusal(error: unknown): string | undefined {
  const cause = hasCode(error, 429) ? error.causes.find(({ reason }) => reason === "DisruptionBudget") : undefined;
  return cause && (cause.message ?? "A disruption budget does not allow it").replace(/\.?$/, ".");
}

export function describeRequest(request: ApiRequest): string {
  const { verb, kind, namespace, subresource, patchType, body } = request;
  if (request.path) return `${verb} ${request.path}`;
  const action = patchType === "apply" || request.inPlaceOfApply ? "apply" : verb;
  const name = request.name ?? (body as { metadata?: MetadataInput } | undefined)?.metadata?.name;
  if (name && subresource === "exec") return `run a command in ${kind.kind} ${keyOf({ name, namespace })}`;
  if (name) return `${action} ${subresource ? `the ${subresource} of ` : ""}${kind.kind} ${keyOf({ name, namespace })}`;
  return `${action} ${resourceName(kind)}${namespace ? ` in namespace ${namespace}` : ""}`;
}

/** A 404 for an object, or for its namespace, names it. */
function isUnknownPath({ code, details }: Status): boolean {
  return code === 404 && !details?.name;
}

function explain(request: ApiRequest, status: Status, cluster: string): string {
  if (isUnknownPath(status)) return explainUnknownPath(request, cluster);
  if (status.code === 401) {
    return `${cluster} did not accept the credentials (401 Unauthorized). They may have expired, or be another cluster's.`;
  }
  const message = shorten(String(status.message || `${cluster} answered HTTP ${status.code}`));
  if (/conversion webhook for .* failed/.test(message))
    return `${message}. Is its operator running? \`trimtab doctor\` checks.`;
  return status.code === 403 ? message + missingRule(request, message) : message;
}

function explainUnknownPath({ kind, subresource, namespace }: ApiRequest, cluster: string): string {
  const served = `${kind.kind} (${kind.apiVersion})`;
  if (subresource) return `${cluster} serves no subresource "${subresource}" for ${served}, or not that kind at all.`;
  const problem = `${cluster} does not serve ${served}${namespace ? " in namespaces" : ""}.`;
  if (isResource(kind))
    return `${problem} Install its CRD with \`trimtab install\` or \`kubectl apply -f config/crd\`.`;
  // A CRD's group always has a dot.
  if (isBuiltIn(kind) || !kind.group.includes(".")) return `${problem} Check that this version of Kubernetes has it.`;
  const ifInstalled = "If it is installed, compare the kind's plural and scope with `kubectl api-resources`.";
  return `${problem} Install its CRD, ${resourceName(kind)}, from the project that defines it. ${ifInstalled}`;
}

// Taken from the server's words, not the request: an apply also needs `create`, and an owner reference other rules.
const RBAC_REFUSAL = /User ".*" cannot (\w+) resource "([^"]+)" in API group "([^"]*)"/;

function missingRule({ impersonate }: ApiRequest, message: string): string {
  const [, verb, resource, group] = RBAC_REFUSAL.exec(message) ?? [];
  if (!verb) return "";
  const rule = `{ apiGroups: ["${group}"], resources: ["${resource}"], verbs: ["${verb}"] }`;
  const remedy =
    "In an operator, declare the kind on its controller, run `trimtab manifests` and install what it writes. " +
    "Outside a cluster, apply config/rbac.";
  return `. The missing RBAC rule is ${rule}. ${verb === "impersonate" || impersonate ? "" : remedy}`.trimEnd();
}

/** The server can quote a whole object, and puts its verdict after it. */
function shorten(message: string): string {
  const half = MAX_MESSAGE_LENGTH / 2;
  return message.length > MAX_MESSAGE_LENGTH ? `${message.slice(0, half)} … ${message.slice(-half)}` : message;
}

/** The server as a whole is in trouble, as opposed to one request. */
export function isOutage(error: unknown): boolean {
  return error instanceof ConnectionError || (error instanceof ApiError && (error.code >= 500 || error.code === 429));
}
