// Which objects a list or watch is about, and what it is shown of them.
import { jsonCopy } from "../../base/json.ts";
import { abortScope } from "../../base/signals.ts";
import type { ApiRequest, WatchEvent } from "../../client/backend.ts";
import { matchesFields } from "../../object/field-selector.ts";
import { resourceName } from "../../object/kind.ts";
import { matchesLabels, requirementsOf } from "../../object/selector.ts";
import { selectableFieldsOf } from "../../resource/resource.ts";
import { notModelled } from "./refusals.ts";
import { type Change, type Store, type StoredObject, withMetadata } from "./store.ts";

type ObjectFilter = (object: StoredObject) => boolean;

const SELECTABLE: Readonly<Record<string, readonly string[]>> = {
  events: ["reason", "type", ...["kind", "namespace", "name", "uid"].map((field) => `involvedObject.${field}`)],
  pods: ["spec.nodeName", "status.phase"],
  secrets: ["type"],
};

export function selectionOf(request: ApiRequest): ObjectFilter {
  const { kind, namespace, query = {} } = request;
  const labels = requirementsOf(String(query.labelSelector ?? ""));
  const selectable = [
    "metadata.name",
    "metadata.namespace",
    ...(SELECTABLE[resourceName(kind)] ?? selectableFieldsOf(kind)),
  ];
  const fields = (String(query.fieldSelector ?? "").match(/(\\.|[^,\\])+/g) ?? []).map((clause) => {
    const [, path = "", sign, value = ""] = /^([^!=]+)(!=|==?)(.*)$/s.exec(clause) ?? [];
    if (!selectable.includes(path)) throw notModelled(request, `the field selector "${clause}"`);
    return { selector: { [path]: value.replace(/\\(.)/g, "$1") }, wanted: sign !== "!=" };
  });
  return (object) =>
    (!namespace || object.metadata.namespace === namespace) &&
    matchesLabels(labels, object.metadata.labels) &&
    fields.every(({ selector, wanted }) => matchesFields(selector, object) === wanted);
}

/** The caller's own copy. As the HTTP client does, it names the kind even when only metadata was asked for. */
export function present(request: ApiRequest, object: StoredObject): StoredObject {
  checkApiVersion(request, object);
  const { apiVersion, kind, metadata } = object;
  return jsonCopy(request.metadataOnly ? { apiVersion, kind, metadata } : object);
}

export function checkApiVersion(request: ApiRequest, { apiVersion }: StoredObject): void {
  if (apiVersion === request.kind.apiVersion) return;
  throw notModelled(request, `conversion from ${apiVersion} to ${request.kind.apiVersion}`);
}

/** Fixes where the watch starts now, though its events are produced as they are read. */
export function openWatch(store: Store, request: ApiRequest): AsyncIterable<WatchEvent> {
  const selects = selectionOf(request);
  const from = String(request.query?.resourceVersion || "0");
  if (!/^\d+$/.test(from)) throw notModelled(request, `a watch from the version "${from}"`);
  const existing = from === "0" ? store.list(request.kind).filter(selects) : [];
  let next = store.indexAfter(from === "0" ? store.version : from);

  async function* events(): AsyncGenerator<WatchEvent> {
    const { signal, release } = abortScope(request.signal);
    let wake = (): void => {};
    const listener = (): void => wake();
    store.listeners.add(listener);
    signal.addEventListener("abort", listener);
    try {
      for (const object of existing) if (!signal.aborted) yield { type: "ADDED", object: present(request, object) };
      while (!signal.aborted) {
        const change = store.history[next];
        if (change) {
          next++;
          const event = change.resource === resourceName(request.kind) && eventFor(change, selects);
          if (event) yield { type: event.type, object: present(request, event.object) };
        } else {
          await new Promise<void>((resolve) => {
            wake = resolve;
          });
        }
      }
      throw signal.reason;
    } finally {
      store.listeners.delete(listener);
      release();
    }
  }
  return events();
}

function eventFor({ before, after, version }: Change, selects: ObjectFilter): WatchEvent<StoredObject> | undefined {
  const wasSelected = before && selects(before);
  if (after && selects(after)) return { type: wasSelected ? "MODIFIED" : "ADDED", object: after };
  return wasSelected ? { type: "DELETED", object: withMetadata(before, { resourceVersion: version }) } : undefined;
}
