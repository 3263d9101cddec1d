// Deletes the children, and releases the shared fields, that a resource no longer wants.
import type { Kind } from "../../object/kind.ts";
import { type KubeObject, keyOf } from "../../object/metadata.ts";
import { liveLabelled } from "../run/reads.ts";
import type { Run, Visit } from "../run/run.ts";
import { clustersOf, forgetCluster, isAbandoned } from "./cluster-list.ts";
import { isDisposable, markerOf } from "./ownership.ts";
import { release, sharedObjects } from "./share.ts";

type Doomed = (visit: Visit, kind: Kind, object: KubeObject) => boolean;

/** Carries out `ctx.prune`, which removes whatever this run has not applied, retained or shared. */
export async function prune(run: Run, only: readonly Kind[]): Promise<void> {
  const { home } = run.controller;
  const all = home.views.filter(({ role }) => role === "owns" || role === "shares").map(({ kind }) => kind);
  for (const kind of only) if (!home.find(kind, "shares")) home.view(kind, "owns");
  const kinds = only.length > 0 ? only : all;
  run.ledger.beginPrune(kinds);
  if (run.ledger.orphaning) return;
  const unwanted: Doomed = ({ cluster }, kind, { metadata }) =>
    !run.ledger.isWanted({ connection: cluster.connection, kind, key: metadata }, metadata.uid);
  await sweep(run.home, kinds, unwanted);
  for (const name of clustersOf(run)) {
    const inUse = run.ledger.uses(name);
    if (inUse || !isAbandoned(run, name)) await sweep(await run.controller.remotes.visit(run, name), kinds, unwanted);
    if (!inUse && only.length === 0) await forgetCluster(run, name);
  }
}

/** Runs after `cleanup`, and removes the children that the garbage collector cannot, since no reference leads to them. */
export async function removeUnreferenced(run: Run): Promise<void> {
  const kinds = run.controller.home.views.map(({ kind }) => kind);
  const unreferenced: Doomed = (_visit, _kind, object) => markerOf(object)?.lifetime === "cleanup";
  // A resource that came from another shard and was deleted at once has children in that shard's caches, not in ours.
  if (run.controller.env.shard.length > 0) run.ledger.cacheIncomplete = true;
  await sweep(run.home, kinds, unreferenced);
  for (const name of clustersOf(run).filter((name) => !isAbandoned(run, name))) {
    await sweep(await run.controller.remotes.visit(run, name), kinds, unreferenced);
  }
}

async function sweep(visit: Visit, kinds: readonly Kind[], isDoomed: Doomed): Promise<void> {
  const { run, cluster, client } = visit;
  for (const view of new Set(kinds.flatMap((kind) => cluster.find(kind, "owns") ?? []))) {
    const labelled = run.ledger.cacheIncomplete
      ? await liveLabelled(visit, view)
      : view.list(run.owner.childrenQuery());
    // Nearly always none is, and then no marker need be read.
    const doomed = labelled.filter(
      (object) => !object.metadata.deletionTimestamp && isDoomed(visit, view.kind, object),
    );
    for (const { object: child } of run.owner.childrenAmong(doomed).filter(isDisposable)) {
      if (await client.delete(view.kind, child)) run.log.info(`Deleted ${child.kind} ${keyOf(child.metadata)}`);
    }
  }
  for (const view of new Set(kinds.flatMap((kind) => cluster.find(kind, "shares") ?? []))) {
    for (const object of sharedObjects(visit, view)) {
      if (run.resource.metadata.deletionTimestamp || isDoomed(visit, view.kind, object))
        await release(visit, view.kind, object);
    }
  }
}
