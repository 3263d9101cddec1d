// `ctx.apply` and `ctx.create`: making a child match its manifest, as a server-side apply does.
//
// Guarantees:
// 1. When `apply` returns, the child holds the manifest's fields and its links to the resource. What we or a
//    predecessor declared before, and the manifest has dropped, is gone. What others have added stays, unless the
//    server refuses it beside our fields (see `converge.ts`). With `createOnce`, only the links are kept up.
// 2. Nothing is sent for a cached child that already matches, even after a restart.
// 3. An object that is not this resource's is never written to, unless `adopt` allows it. Each write either can only
//    create, or names the uid or version that we checked, so a lagging cache cannot break this.
// 4. A child is deleted and created again only under `onImmutable: "recreate"`, and only if an immutable field is the
//    server's sole objection.
//
// Assumptions:
// - Nobody else uses our field manager's name, and the server takes a field out of our `managedFields` entry when
//   another party changes it (see `fields/drift.ts`).
import { randomInt } from "node:crypto";
import { deepFreeze, extended, type JsonObject } from "../../base/json.ts";
import { hasCode } from "../../client/errors.ts";
import type { Kind } from "../../object/kind.ts";
import { type KubeObject, keyOf, type MetadataInput, type ObjectKey } from "../../object/metadata.ts";
import type { ApplyOptions } from "../context.ts";
import { TerminalError, WaitError } from "../outcome.ts";
import { dependOn, fetch, keyFor, sighted } from "../run/reads.ts";
import type { Run, Visit } from "../run/run.ts";
import { keepInSight, reportDropped } from "./aftermath.ts";
import { hadUid, rememberCluster } from "./cluster-list.ts";
import { changesImmutable, converge, immutableFieldsIn, needsRepair } from "./converge.ts";
import { stillOwned } from "./fields/drift.ts";
import { isUpToDate, type Manifest, nameOf, sealed, stillOurs, toSend } from "./manifest.ts";
import {
  APPLIED_ANNOTATION,
  type Claim,
  type Links,
  MANAGED_BY_LABEL,
  markerOf,
  mayTake,
  type Owner,
} from "./ownership.ts";
import { canPost, post } from "./plain-writes.ts";
import { complaintsIn, isInvalid, isStale } from "./refusals.ts";
import { paced } from "./rivals.ts";

const ATTEMPTS = 4;
/** An apply with this version can only create, because no stored object has it and the server ignores it on creation. */
export const CREATE_ONLY = "1";

type Input = { readonly metadata?: MetadataInput };

interface Child {
  readonly visit: Visit;
  readonly kind: Kind;
  readonly key: ObjectKey;
  /** For messages. */
  readonly title: string;
  readonly links: Links;
  readonly manifest: Manifest;
  readonly options: ApplyOptions;
}

/** `found` is for a caller that has looked for the child already, and knows better than the cache. */
export async function apply(
  visit: Visit,
  kind: Kind,
  input: Input,
  options: ApplyOptions = {},
  found?: { readonly existing: KubeObject | undefined },
): Promise<KubeObject> {
  const { run, cluster } = visit;
  const child = await prepare(visit, kind, input, input.metadata?.name ?? run.resource.metadata.name, options);
  const place = { connection: cluster.connection, kind, key: child.key };
  let existing = found ? found.existing : cluster.view(kind, "owns").get(child.key);
  const wasCached = existing !== undefined;
  if (!existing && run.memory.subscriptions.knownToExist(place)) existing = await fetch(visit, kind, child.key);
  for (let attempt = 1; ; attempt++) {
    try {
      const result = await (existing ? update(child, existing, attempt === ATTEMPTS) : createAbsent(child));
      if (existing && !wasCached) run.ledger.cacheIncomplete = true;
      keepInSight(visit, place, result);
      return deepFreeze(result);
    } catch (error) {
      // The server checks a POST against quotas and allocated addresses before it finds that the name is taken.
      const mayExist = !existing && hasCode(error, 400, 403, 422);
      if (!(isStale(error) || mayExist) || attempt === ATTEMPTS) throw error;
      existing = await fetch(visit, kind, child.key);
      if (mayExist && !existing) throw error;
    }
  }
}

/** We pick the name ourselves, because the marker holds it. */
export async function create(visit: Visit, kind: Kind, input: Input, options: ApplyOptions = {}): Promise<KubeObject> {
  if (input.metadata?.name)
    throw new TypeError("ctx.create takes metadata.generateName. For a fixed name, use ctx.apply.");
  const prefix = (input.metadata?.generateName ?? `${visit.run.resource.metadata.name}-`).slice(0, 58);
  for (let attempt = 1; ; attempt++) {
    // The alphabet has no vowels, so that the suffix spells no word.
    const suffix = Array.from({ length: 5 }, () => "bcdfghjklmnpqrstvwxz2456789"[randomInt(27)]).join("");
    try {
      return deepFreeze(await createAbsent(await prepare(visit, kind, input, prefix + suffix, options)));
    } catch (error) {
      if (!hasCode(error, 409) || attempt === ATTEMPTS) throw error;
    }
  }
}

async function prepare(visit: Visit, kind: Kind, input: Input, name: string, options: ApplyOptions): Promise<Child> {
  const { run, cluster } = visit;
  const view = cluster.view(kind, "owns");
  const { labels, annotations, ownerReferences = [], finalizers, generateName, namespace } = input.metadata ?? {};
  const key = keyFor(visit, kind, { name, namespace });
  if (!view.covers(key.namespace)) {
    throw new TerminalError(
      "NamespaceNotWatched",
      `${kind.kind} ${keyOf(key)} is outside the namespaces that this operator watches.`,
    );
  }
  run.ledger.want({ connection: cluster.connection, kind, key });
  const links = ownerIn(visit).linksFor(kind, key, cluster.connection.name !== "", options.lifetime);
  const owners = links.ownerReference ? [...ownerReferences, links.ownerReference] : ownerReferences;
  const managedBy = labels?.[MANAGED_BY_LABEL] ?? run.controller.env.operatorName;
  const metadata = {
    name: key.name,
    namespace: key.namespace,
    generateName,
    finalizers,
    labels: Object.assign(extended(labels ?? {}, { [MANAGED_BY_LABEL]: managedBy }), links.labels),
    annotations: extended(annotations ?? {}, links.annotations),
    ownerReferences: owners.length > 0 ? owners : undefined,
  };
  if (cluster.connection.name) await rememberCluster(run, cluster.connection.name);
  return {
    visit,
    kind,
    key,
    title: nameOf(visit, kind, key),
    links,
    options,
    manifest: sealed(kind, extended(input, { metadata }), APPLIED_ANNOTATION),
  };
}

async function createAbsent(child: Child): Promise<KubeObject> {
  const { memory, resource, controller, log } = child.visit.run;
  // The garbage collector may have deleted the child because its owner is gone. It would then delete each new one too,
  // until the cache hears of the owner's deletion.
  if (memory.sawDeletion && child.links.ownerReference && !resource.metadata.deletionTimestamp)
    await confirmOwner(child.visit.run, child.links);
  const body = toSend(child.kind, child.manifest, child.options.initial as JsonObject | undefined);
  const metadata = extended(body.metadata, { resourceVersion: CREATE_ONLY });
  const isPlain = canPost(body);
  const created = await (isPlain
    ? post(child, body)
    : child.visit.client.apply(child.kind, extended(body, { metadata })));
  log.info(`Created ${child.title}`);
  // The server may have stored a value in another form, or found a key in two items.
  if (isPlain && !stillOwned(child.manifest, created, controller.identity.fieldManager))
    return update(child, created, true);
  await reportDropped(child, created);
  return created;
}

async function update(child: Child, existing: KubeObject, isLastAttempt: boolean): Promise<KubeObject> {
  const { visit, kind, options, manifest } = child;
  const manager = visit.run.controller.identity.fieldManager;
  const claim = claimOn(visit, existing);
  // An orphaning deletion has removed the owner reference, and `cleanup` must not put it back.
  if (claim.is === "ours" && claim.unlinked && visit.run.resource.metadata.deletionTimestamp) return existing;
  const takingOver = await mayWrite(child, existing, claim);
  const matches = (): boolean =>
    isUpToDate(kind, manifest, existing, APPLIED_ANNOTATION, manager) && !needsRepair(child, existing);
  if (options.createOnce || (!takingOver && matches())) return relink(child, existing);
  const carried = options.initial && stillOurs(options.initial as JsonObject, existing, manager);
  try {
    // A child whose status never rests must still get its update.
    const updated = await paced({ visit, kind, manifest, hashAnnotation: APPLIED_ANNOTATION, manager }, existing, () =>
      converge(child, existing, carried, isLastAttempt && !takingOver),
    );
    visit.run.log.info(`${takingOver ? "Adopted" : "Updated"} ${child.title}`);
    await reportDropped(child, updated);
    return await relink(child, updated);
  } catch (error) {
    if (!isInvalid(error) || !complaintsIn(error).some(({ isImmutable }) => isImmutable)) throw error;
    if (options.onImmutable === "recreate") {
      // If the server has another objection, it would refuse the new child after the old one had been deleted.
      if (!complaintsIn(error).every(({ isImmutable }) => isImmutable)) throw error;
      if (await changesImmutable(child, existing, carried)) return recreate(child, existing);
    }
    dependOn(visit, kind, child.key);
    const remedy = `Undo the change, declare the field as it is stored, or delete ${child.title}.`;
    const fields = immutableFieldsIn(child, existing, error).join(", ");
    const message = [error.message.replace(/\.?$/, "."), fields && `The difference is in ${fields}.`, remedy];
    throw new TerminalError("ImmutableField", message.filter(Boolean).join(" "), { cause: error });
  }
}

/** `kubectl replace` can strip a child of every link at once. It is still ours if we saw that happen. */
export function claimOn(visit: Visit, existing: KubeObject): Claim {
  const owner = ownerIn(visit);
  const claim = owner.claimOn(existing);
  const annotations = claim.is === "unclaimed" && visit.run.memory.lostMarkers?.get(existing.metadata.uid);
  if (!annotations || markerOf(existing)) return claim;
  const before = owner.claimOn({ ...existing, metadata: { ...existing.metadata, annotations } });
  return before.is === "ours" ? { is: "ours", unlinked: true } : claim;
}

function ownerIn({ owner, run }: Visit): Owner {
  return owner ?? run.owner;
}

/** Throws unless the object is ours or may become so. Returns whether it is being taken over. */
async function mayWrite(child: Child, existing: KubeObject, claim: Claim): Promise<boolean> {
  const { visit, kind, key, options } = child;
  const { run } = visit;
  if (claim.is === "ours" && !claim.unlinked) return false;
  // In another cluster, the resource that made the child may be alive, under a second install of this operator.
  const isHeir = !visit.cluster.connection.name || hadUid(run, markerOf(existing)?.uid);
  if (mayTake(claim, options.adopt ?? (isHeir && "orphans"))) {
    await confirmOwner(run, child.links);
    return true;
  }
  dependOn(visit, kind, key);
  sighted(visit, kind, key, existing);
  const whose =
    claim.is === "taken" ? `belongs to ${claim.by}` : `was not made by this ${run.controller.definition.kind.kind}`;
  throw new WaitError(
    "NameClash",
    `${child.title} already exists and ${whose}. It is left untouched: delete it, or use another name.`,
  );
}

function relink({ visit, kind, links, manifest }: Child, stored: KubeObject): KubeObject | Promise<KubeObject> {
  const metadata = ownerIn(visit).repairOf(stored, links, manifest.metadata.labels);
  return metadata ? visit.client.patch(kind, stored, { metadata }) : stored;
}

/** Asks the server whether the resource still exists. An object linked to a deleted owner would be deleted too. */
export async function confirmOwner(run: Run, links: Links): Promise<void> {
  const owner = await run.home.client.get(run.controller.definition.kind, run.resource);
  const deleting = owner?.metadata.deletionTimestamp !== undefined;
  if (owner?.metadata.uid !== run.resource.metadata.uid || (deleting && links.ownerReference))
    throw new WaitError("Deleting", "The resource is being deleted.");
}

async function recreate(child: Child, existing: KubeObject): Promise<KubeObject> {
  const { visit, kind, key } = child;
  if (!existing.metadata.deletionTimestamp) await visit.client.delete(kind, existing);
  if (!(await fetch(visit, kind, key))) return createAbsent(child);
  throw new WaitError(
    "Recreating",
    `Waiting for the old ${child.title} to be deleted. It is being recreated because an immutable field changed.`,
  );
}
