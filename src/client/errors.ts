import { resourceName } from "../resource/kind.ts";
import { keyOf } from "../resource/metadata.ts";
import type { ApiRequest } from "./backend.ts";

export interface StatusCause {
  readonly reason?: string;
  readonly message?: string;
  readonly field?: string;
}

/** The body of a refusal. */
export interface Status {
  readonly code: number;
  readonly reason?: string;
  readonly message?: string;
  readonly details?: { readonly name?: string; readonly causes?: readonly StatusCause[] };
}

/** The API server refused a request. */
export class ApiError extends Error {
  override readonly name = "ApiError";
  /** The HTTP status. */
  readonly code: number;
  /** The server's word for it, such as `NotFound`, `AlreadyExists`, `Conflict` or `Invalid`. */
  readonly reason: string;
  readonly causes: readonly StatusCause[];
  /** The server does not serve this kind at all, as when its CRD is not installed. */
  readonly kindMissing: boolean;

  constructor(request: ApiRequest, status: Status) {
    super(`Cannot ${describeRequest(request)}: ${status.message}`);
    this.code = status.code;
    this.reason = status.reason ?? "";
    this.causes = status.details?.causes ?? [];
    this.kindMissing = status.code === 404 && !status.details?.name;
  }
}

/** The API server gave no answer. A write may or may not have taken effect. */
export class ConnectionError extends Error {
  override readonly name = "ConnectionError";
}

export function hasCode(error: unknown, ...codes: number[]): error is ApiError {
  return error instanceof ApiError && codes.includes(error.code);
}

export function describeRequest({ verb, kind, namespace, name, subresource, patchType }: ApiRequest): string {
  const action = patchType === "apply" ? "apply" : verb;
  if (name) return `${action} ${subresource ? `the ${subresource} of ` : ""}${kind.kind} ${keyOf({ name, namespace })}`;
  return `${action} ${resourceName(kind)}${namespace ? ` in namespace ${namespace}` : ""}`;
}
