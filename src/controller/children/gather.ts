// Before the author's function looks, links the children that the resource has but this operator did not make as they
// are now. Afterwards `ctx.list`, `ctx.delete`, `ctx.prune` and the garbage collector treat them like any other.
import { unlessAborted } from "../../base/signals.ts";
import { requestFor } from "../../cache/selection.ts";
import { listPages } from "../../client/client.ts";
import { ApiError } from "../../client/errors.ts";
import { controllerOf, type KubeObject, type ObjectKey } from "../../object/metadata.ts";
import type { View } from "../routing/views.ts";
import { fetch } from "../run/reads.ts";
import type { ControllerParts, Run } from "../run/run.ts";
import { confirmOwner } from "./apply.ts";
import { repairerOf } from "./converge.ts";
import { creatorOf } from "./fields/managers.ts";
import { markerOf, OWNER_LABEL } from "./ownership.ts";
import { gatherIntoShard } from "./shard.ts";

/** One search serves all the resources of a namespace that are first reconciled within this time. */
const SEARCH_LASTS_MS = 60_000;
/** The server notes a manager's time before it calls admission webhooks, and the creation time afterwards. */
const LONGEST_ADMISSION_MS = 60_000;

interface Search {
  readonly at: number;
  /** The objects without our label, by the uid of the resource that controls them. */
  readonly found: Promise<Map<string, ObjectKey[]>>;
}

const searches = new WeakMap<View, Map<string | undefined, Search>>();

export async function gatherChildren(run: Run): Promise<void> {
  const views = run.controller.home.views.filter(({ role }) => role === "owns");
  if (views.length === 0) return;
  await gatherIntoShard(run);
  const labelled = views.flatMap((view) => view.list(run.owner.childrenQuery()).map((object) => ({ view, object })));
  const { uid, deletionTimestamp } = run.resource.metadata;
  // Several controllers may watch one kind. What the resource controls belongs to the one that reports on it.
  if (run.memory.inheritedBy !== uid && run.controller.definition.status === "ready") {
    // This comes before the first apply, so a child with our marker shows that it has been done.
    if (!labelled.some(({ object }) => markerOf(object)?.uid === uid))
      await Promise.all(views.map((view) => labelInherited(run, view)));
    run.memory.inheritedBy = uid;
  }
  for (const { view, object } of labelled)
    if (!deletionTimestamp && isRestored(run, object)) await relinkRestored(run, view, object);
}

/** The children of an operator that this one replaces have only an owner reference, so no cache holds them. */
async function labelInherited(run: Run, view: View): Promise<void> {
  const { uid, namespace } = run.resource.metadata;
  if (namespace && (view.kind.scope === "Cluster" || !view.covers(namespace))) return;
  const found = await unlessAborted(search(run.controller, view, namespace), run.calls.signal);
  for (const key of found.get(uid) ?? []) {
    const child = await fetch(run.home, view.kind, key);
    if (!child || child.metadata.labels?.[OWNER_LABEL] || run.owner.claimOn(child).is !== "ours") continue;
    const metadata = { resourceVersion: child.metadata.resourceVersion, labels: run.owner.labels() };
    await run.home.client.patch(view.kind, child, { metadata }, { fieldManager: repairerOf(run.home) });
  }
}

function search(controller: ControllerParts, view: View, namespace: string | undefined): Search["found"] {
  const now = controller.env.clock.now();
  const recent = searches.get(view) ?? new Map<string | undefined, Search>();
  searches.set(view, recent);
  for (const [key, { at }] of recent) {
    if (now - at < SEARCH_LASTS_MS) break;
    recent.delete(key);
  }
  const known = recent.get(namespace);
  if (known) return known.found;
  const found = listUnlabelled(controller, view, namespace);
  recent.set(namespace, { at: now, found });
  found.catch(() => recent.delete(namespace));
  return found;
}

/** It is sent outside the run, because other runs wait for it too. */
async function listUnlabelled({ env, definition }: ControllerParts, view: View, only?: string): Search["found"] {
  const found = new Map<string, ObjectKey[]>();
  const labels = [{ key: OWNER_LABEL, operator: "DoesNotExist" as const, values: [] }];
  for (const namespace of only ? [only] : view.informers.map(({ selection }) => selection.namespace)) {
    const request = requestFor("list", { kind: view.kind, namespace, labels, metadataOnly: true });
    try {
      for await (const { items } of listPages(env.home.backend, { ...request, signal: env.abort })) {
        for (const { metadata } of items) {
          const owner = controllerOf(metadata);
          if (owner?.kind !== definition.kind.kind) continue;
          const keys = found.get(owner.uid) ?? [];
          found.set(owner.uid, keys);
          keys.push({ name: metadata.name, namespace: metadata.namespace });
        }
      }
    } catch (error) {
      if (!(error instanceof ApiError && error.kindMissing && view.options.optional)) throw error;
    }
  }
  return found;
}

/**
 * A restored child names an earlier resource, as one that `--cascade=orphan` spared does. But we have not written to it
 * since it was created. A spared child is taken back only by `ctx.apply`, so that `ctx.prune` cannot delete it.
 */
function isRestored({ owner, controller }: Run, child: KubeObject): boolean {
  if (controllerOf(child.metadata) || owner.claimOn(child).is !== "orphan") return false;
  const { managedFields = [], creationTimestamp, deletionTimestamp } = child.metadata;
  const createdAt = Date.parse(creationTimestamp) - LONGEST_ADMISSION_MS;
  const { fieldManager } = controller.identity;
  const isOurWrite = ({ manager = "", time }: (typeof managedFields)[number]): boolean =>
    [fieldManager, creatorOf(fieldManager)].includes(manager) && !(time && Date.parse(time) < createdAt);
  return !deletionTimestamp && managedFields.length > 0 && !managedFields.some(isOurWrite);
}

async function relinkRestored(run: Run, { kind }: View, child: KubeObject): Promise<void> {
  const lifetime = markerOf(child)?.lifetime;
  if (lifetime === "cleanup" && !run.controller.definition.needsFinalizer) return;
  const links = run.owner.linksFor(kind, child.metadata, false, lifetime);
  await confirmOwner(run, links);
  await run.home.client.patch(kind, child, { metadata: run.owner.repairOf(child, links, links.labels) });
}
