// Removes the objects in the inventory that are no longer wanted: those that the manifests have dropped, or all of them
// when the resource is deleted.
//
// Guarantees:
// 1. An object is deleted only if the server has just shown it with this resource's marker, and only by its uid.
// 2. No stage begins until the objects of the one before have gone, so a controller outlives the objects that it serves.
// 3. An object that is kept is let go, as after `--cascade=orphan`. A resource of the same name takes it back, and any
//    other can adopt it.
import { ConnectionError, hasCode } from "../../client/errors.ts";
import type { Kind } from "../../object/kind.ts";
import { type KubeObject, keyOf } from "../../object/metadata.ts";
import { claimOn } from "../children/apply.ts";
import { MARKER_ANNOTATION, markerOf, OWNER_LABEL } from "../children/ownership.ts";
import { WaitError, Waiting } from "../outcome.ts";
import type { Run, Visit } from "../run/run.ts";
import { Access } from "./access.ts";
import { accountOf, asWait, exists, isRefusalOfAccount } from "./account.ts";
import { type Entry, idOf, readInventory, titleOf, writeInventory } from "./inventory.ts";
import { whyKeep } from "./keeping.ts";
import { checkAllowed, Discovery } from "./kinds.ts";
import { removalStage } from "./order.ts";

const NAMED = 5;

interface Wanted {
  readonly entries: readonly Entry[];
  readonly objects: readonly KubeObject[];
}

export async function prune(access: Access, discovery: Discovery, wanted: Wanted): Promise<void> {
  const { run } = access.visit;
  const recorded = readInventory(run);
  const ids = new Set(wanted.entries.map(idOf));
  const removal = new Removal(access.visit, discovery, wanted, false);
  const pending = await removal.of(recorded.filter((entry) => !ids.has(idOf(entry))));
  await writeInventory(
    run,
    recorded.filter((entry) => !removal.done.has(entry)),
  );
  if (pending) run.ledger.shortfall ??= new Waiting("Removing", pending);
}

/** Runs after `cleanup`, and throws until the resource may go. */
export async function removeAll(run: Run): Promise<void> {
  try {
    await removeInventory(run);
  } catch (error) {
    // An orphaning deletion is the way out of every refusal, so only what a retry mends may hold it up.
    run.calls.check();
    if (!run.ledger.orphaning || error instanceof ConnectionError || hasCode(error, 409, 429)) throw error;
    run.log.warn("Some objects of the manifests still name this resource as their owner", { error });
  }
}

async function removeInventory(run: Run): Promise<void> {
  const recorded = readInventory(run);
  if (recorded.length === 0) return;
  const access = new Access(run, accountOf(run));
  const { account, visit } = access;
  access.releaseUnused();
  const isAccountGone = account !== undefined && !(await exists(run, account));
  const removal = new Removal(visit, new Discovery(visit), { entries: [], objects: [] }, isAccountGone);
  const pending = await removal.of(recorded).catch((error) => {
    throw asWait(error, account, "To leave the objects behind, delete the resource with --cascade=orphan.");
  });
  if (pending) throw new WaitError("Removing", pending);
}

class Removal {
  /** The entries that need no more attention. */
  readonly done = new Set<Entry>();
  readonly #visit: Visit;
  readonly #discovery: Discovery;
  readonly #staying: readonly Entry[];
  /** Some kinds are served in two groups, so that two entries can be one object. */
  readonly #wantedUids: ReadonlySet<string>;
  readonly #isAccountGone: boolean;
  readonly #kept: string[] = [];
  readonly #refused: string[] = [];

  constructor(visit: Visit, discovery: Discovery, wanted: Wanted, isAccountGone: boolean) {
    const { controller, resource } = visit.run;
    const { group, kind } = controller.definition.kind;
    this.#visit = visit;
    this.#discovery = discovery;
    this.#staying = [...wanted.entries, { group, kind, key: resource.metadata }];
    this.#wantedUids = new Set(wanted.objects.map(({ metadata }) => metadata.uid));
    this.#isAccountGone = isAccountGone;
  }

  /** Goes as far as it can, and says what it is then waiting for. */
  async of(entries: readonly Entry[]): Promise<string | undefined> {
    try {
      for (const stage of [...new Set(entries.map(removalStage))].sort((a, b) => b - a)) {
        let pending: string | undefined;
        for (const entry of entries.filter((each) => removalStage(each) === stage)) {
          const left = await this.#remove(entry).catch((error) => this.#excuse(entry, error));
          if (left) pending ??= this.#waitFor(entry, ...left);
          else this.done.add(entry);
        }
        if (pending) return pending;
      }
      return undefined;
    } finally {
      await this.#report();
    }
  }

  /** Returns the object if it has not gone yet. */
  async #remove(entry: Entry): Promise<[Kind, KubeObject] | undefined> {
    const visit = this.#visit;
    const { run, client } = visit;
    const kind = await this.#discovery.findAny(entry);
    // The objects went with their CRD, even if it has come back with the other scope.
    if (!kind || (kind.scope === "Namespaced") !== Boolean(entry.key.namespace)) return undefined;
    checkAllowed(run, kind, entry.key);
    const object = await client.get(kind, entry.key);
    if (!object || this.#wantedUids.has(object.metadata.uid) || !isOurs(visit, object)) return undefined;
    const why = !run.ledger.orphaning && (await whyKeep(visit, kind, object, this.#staying));
    if (why || run.ledger.orphaning) {
      if (object.metadata.deletionTimestamp) return undefined;
      await letGo(visit, kind, object);
      if (why) this.#kept.push(`${titleOf(entry)}, because ${why}`);
      return undefined;
    }
    if (object.metadata.deletionTimestamp) return [kind, object];
    if (await client.delete(kind, object)) run.log.info(`Deleted ${titleOf(entry)}`);
    const left = await client.get(kind, entry.key);
    return left?.metadata.uid === object.metadata.uid ? [kind, left] : undefined;
  }

  /** Nobody is going to grant rights to an account that is gone, and waiting would hold up its namespace for ever. */
  #excuse(entry: Entry, error: unknown): undefined {
    if (!this.#isAccountGone || !isRefusalOfAccount(error)) throw error;
    this.#refused.push(titleOf(entry));
    return undefined;
  }

  /** All of a stage must go, so it is enough to be woken by one. */
  #waitFor(entry: Entry, kind: Kind, { metadata }: KubeObject): string {
    const { run, cluster } = this.#visit;
    const place = { connection: cluster.connection, kind, key: entry.key };
    run.memory.subscriptions.addUncached(place, metadata.resourceVersion);
    const holders = metadata.finalizers?.length ? ` Its finalizers are ${metadata.finalizers.join(", ")}.` : "";
    return `Waiting for ${kind.kind} ${keyOf(metadata)} to be deleted.${holders}`;
  }

  async #report(): Promise<void> {
    const { controller, resource, log } = this.#visit.run;
    const tell = async (type: "Normal" | "Warning", reason: string, lead: string, items: string[]): Promise<void> => {
      if (items.length === 0) return;
      // An event cannot be written in a namespace that is being deleted, so the log has the whole list.
      log[type === "Normal" ? "info" : "warn"](`${lead} ${items.join("; ")}.`);
      const more = items.length > NAMED ? `; and ${items.length - NAMED} more` : "";
      const message = `${lead} ${items.slice(0, NAMED).join("; ")}${more}.`;
      await controller.events.record(resource, { type, reason, message });
    };
    await tell("Normal", "ObjectsKept", "Kept", this.#kept);
    await tell("Warning", "ObjectsLeft", "The ServiceAccount is gone, so these were not removed:", this.#refused);
  }
}

/** After a restore, the marker names an earlier uid. What has been let go has another lifetime. */
function isOurs(visit: Visit, object: KubeObject): boolean {
  const { is } = claimOn(visit, object);
  const marker = markerOf(object);
  if (marker) return (is === "ours" || is === "orphan") && marker.lifetime === "cleanup";
  return is === "ours" && !object.metadata.ownerReferences?.length;
}

async function letGo({ client }: Visit, kind: Kind, object: KubeObject): Promise<void> {
  const marker = markerOf(object);
  if (!marker) return;
  const annotations = { [MARKER_ANNOTATION]: JSON.stringify({ ...marker, lifetime: "owner" }) };
  const { resourceVersion } = object.metadata;
  await client.patch(kind, object, { metadata: { resourceVersion, annotations, labels: { [OWNER_LABEL]: null } } });
}
