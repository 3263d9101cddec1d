import type { IncomingMessage } from "node:http";
import type { Http2ServerRequest } from "node:http2";
import { valueAt } from "../../base/json.ts";
import { fromJson } from "../../base/json-text.ts";
import { creatorOf } from "../../controller/children/fields/managers.ts";
import type { Kind } from "../../object/kind.ts";
import { headOfProtobuf } from "./protobuf.ts";

/** A request that reached the fault proxy. */
export interface ProxiedRequest {
  /** As in RBAC, except for `apply`: a server-side apply, or the create or patch that `ctx.apply` sends in its place. */
  readonly verb: "get" | "list" | "watch" | "create" | "update" | "patch" | "apply" | "delete" | "deletecollection";
  readonly path: string;
  /** Empty for the core group. */
  readonly group: string;
  /** The plural. Empty for a path such as `/version`. */
  readonly resource: string;
  readonly subresource?: string;
  readonly namespace?: string;
  /** Absent from a `create`, whose name is in its body. */
  readonly name?: string;
  readonly query: Readonly<Record<string, string>>;
  /** The body, if it is JSON. Of an object in protobuf, only the `apiVersion`, the `kind` and the names in `metadata`. */
  readonly body?: unknown;
  /** The caller's bearer token. */
  readonly token?: string;
  /** The same number for requests that shared a connection. */
  readonly connection: number;
  /** Milliseconds since 1970, on a clock that never steps. */
  readonly startedAt: number;
  /** The status that the caller was sent. Absent until then, and for good if the connection was dropped first. */
  code?: number;
}

type MatchedField = "verb" | "path" | "group" | "resource" | "subresource" | "namespace" | "name" | "token";

/** Picks requests: by fields that must all be equal, or by a function. `{}` picks every request. */
export type RequestMatcher =
  | (Partial<Pick<ProxiedRequest, MatchedField>> & { readonly kind?: Kind; readonly query?: ProxiedRequest["query"] })
  | ((request: ProxiedRequest) => boolean);

export type Incoming = IncomingMessage | Http2ServerRequest;

export function matches(matcher: RequestMatcher, request: ProxiedRequest): boolean {
  if (typeof matcher === "function") return matcher(request);
  const { kind, query = {}, ...fields } = matcher;
  return (
    (!kind || (kind.group === request.group && kind.plural === request.resource)) &&
    Object.entries(query).every(([key, value]) => request.query[key] === value) &&
    Object.entries(fields).every(([field, value]) => request[field as MatchedField] === value)
  );
}

export function isWriting({ verb }: ProxiedRequest): boolean {
  return verb !== "get" && verb !== "list" && verb !== "watch";
}

export function parseRequest(incoming: Incoming, body: Buffer): Omit<ProxiedRequest, "connection" | "startedAt"> {
  const url = new URL(`https://proxy${incoming.url}`);
  const query = Object.fromEntries(url.searchParams);
  const place = parsePath(url.pathname);
  const isCollection = place.resource !== "" && place.name === undefined;
  const parsed = parseBody(body);
  const isPlainApply = query.fieldManager?.endsWith(creatorOf(""));
  return {
    verb: isPlainApply ? "apply" : verbOf(incoming, isCollection, query.watch === "true" || query.watch === "1"),
    path: url.pathname,
    ...place,
    ...(isPlainApply && isCollection && { name: String(valueAt(parsed, ["metadata", "name"])) }),
    query,
    body: parsed,
    token: /^Bearer (.+)$/i.exec(incoming.headers.authorization ?? "")?.[1],
  };
}

function parsePath(path: string): Pick<ProxiedRequest, "group" | "resource" | "subresource" | "namespace" | "name"> {
  const [, group = "", rest = ""] = /^\/(?:api|apis\/([^/]+))\/[^/]+\/(.+)$/.exec(path) ?? [];
  const steps = rest.split("/").map(decodeURIComponent);
  const isInNamespace = steps[0] === "namespaces" && !["status", "finalize", undefined].includes(steps[2]);
  const [resource = "", name, subresource] = isInNamespace ? steps.slice(2) : steps;
  return { group, resource, subresource, namespace: isInNamespace ? steps[1] : undefined, name };
}

function verbOf({ method, headers }: Incoming, isCollection: boolean, isWatch: boolean): ProxiedRequest["verb"] {
  switch (method) {
    case "POST":
      return "create";
    case "PUT":
      return "update";
    case "PATCH":
      return headers["content-type"]?.startsWith("application/apply-patch") ? "apply" : "patch";
    case "DELETE":
      return isCollection ? "deletecollection" : "delete";
    default:
      return isWatch ? "watch" : isCollection ? "list" : "get";
  }
}

export function parseBody(body: Buffer): unknown {
  try {
    return body.length > 0 ? (headOfProtobuf(body) ?? fromJson(body.toString())) : undefined;
  } catch {
    // YAML is forwarded all the same.
    return undefined;
  }
}
