// An ApiRequest as HTTP.
import type { OutgoingHttpHeaders } from "node:http";
import { toJson } from "../../base/json-text.ts";
import { escapedForYaml } from "../../base/yaml/write.ts";
import type { ApiRequest, PatchType, Verb } from "../backend.ts";

export interface WireRequest {
  readonly method: string;
  readonly path: string;
  readonly headers: OutgoingHttpHeaders;
  readonly body?: Buffer;
}

const METHODS: Record<Verb, string> = {
  get: "GET",
  list: "GET",
  watch: "GET",
  create: "POST",
  update: "PUT",
  patch: "PATCH",
  delete: "DELETE",
  deletecollection: "DELETE",
};

const PATCH_TYPES: Record<PatchType, string> = {
  apply: "application/apply-patch+yaml",
  merge: "application/merge-patch+json",
  json: "application/json-patch+json",
  strategic: "application/strategic-merge-patch+json",
};

export function toWireRequest(request: ApiRequest, prefix: string, common: OutgoingHttpHeaders): WireRequest {
  const headers: OutgoingHttpHeaders = { accept: acceptOf(request), ...common };
  if (request.impersonate !== undefined) {
    // The groups that a kubeconfig impersonates would add their rights to this user's.
    for (const name of Object.keys(headers)) if (name.startsWith("impersonate-")) delete headers[name];
    headers["impersonate-user"] = request.impersonate;
  }
  let body: Buffer | undefined;
  if (request.body !== undefined) {
    const json = toJson(request.body);
    // The server reads an apply as YAML.
    body = Buffer.from(request.patchType === "apply" ? escapedForYaml(json) : json);
    headers["content-type"] = request.verb === "patch" ? PATCH_TYPES[request.patchType ?? "merge"] : "application/json";
    headers["content-length"] = body.length;
  }
  return {
    method: METHODS[request.verb],
    path: prefix + (request.path ?? pathOf(request)) + queryOf(request),
    headers,
    body,
  };
}

function acceptOf({ verb, metadataOnly, subresource }: ApiRequest): string {
  if (subresource) return "application/json, */*";
  if (!metadataOnly) return "application/json";
  return `application/json;as=PartialObjectMetadata${verb === "list" ? "List" : ""};g=meta.k8s.io;v=v1,application/json`;
}

function pathOf({ verb, kind, namespace, name, subresource }: ApiRequest): string {
  // Without its name, a request for one object would reach them all.
  if (!name && (verb === "delete" || verb === "update" || verb === "patch")) {
    throw new TypeError(`Cannot ${verb} a ${kind.kind} without its name.`);
  }
  let path = kind.group ? `/apis${segment(kind.group)}` : "/api";
  path += segment(kind.version);
  if (namespace && kind.scope === "Namespaced") path += `/namespaces${segment(namespace)}`;
  path += segment(kind.plural);
  if (name && (verb !== "create" || subresource)) path += segment(name);
  return subresource ? path + subresource.split("/").map(segment).join("") : path;
}

function segment(text: string): string {
  // The server decodes a path before it splits it, so escaping does not make these safe.
  if (text === "." || text === ".." || /[/%]/.test(text)) {
    throw new TypeError(`${JSON.stringify(text)} cannot be a name or a namespace.`);
  }
  return `/${encodeURIComponent(text)}`;
}

function queryOf({ query }: ApiRequest): string {
  let text = "";
  for (const [key, value] of Object.entries(query ?? {})) {
    if (value === undefined || value === "") continue;
    for (const item of typeof value === "object" ? value : [value])
      text += `${text ? "&" : "?"}${encodeURIComponent(key)}=${encodeURIComponent(item)}`;
  }
  return text;
}
