// `ctx.applyManifests`: making the cluster hold a set of objects of any kinds. Each is applied by `children/apply.ts`.
//
// Guarantees:
// 1. Nothing is written if a manifest is invalid or not allowed, or if one of the objects is somebody else's.
// 2. An object is in the inventory before it is first written.
// 3. Nothing is pruned unless every object has been applied, and the author's function has then returned.
// 4. The resource is not Ready until every object is, and what was dropped has gone.
//
// An object that the server refuses does not hold up the others, since one of those may be the cure.
import { Semaphore } from "../../base/semaphore.ts";
import { ConnectionError } from "../../client/errors.ts";
import type { CustomResourceDefinition } from "../../kinds/apiextensions.ts";
import { isCrd, kindsDefinedBy } from "../../kinds/defined-kinds.ts";
import { type KubeObject, keyOf } from "../../object/metadata.ts";
import { readinessOf } from "../../object/readiness.ts";
import { apply, claimOn } from "../children/apply.ts";
import { mayTake } from "../children/ownership.ts";
import { TerminalError, WaitError, Waiting } from "../outcome.ts";
import { dependOn, sighted } from "../run/reads.ts";
import type { Run } from "../run/run.ts";
import { Access, type Found } from "./access.ts";
import { accountOf, asWait, exists } from "./account.ts";
import { readSource, refuse } from "./documents.ts";
import { readInventory, titleOf, writeInventory } from "./inventory.ts";
import { isPrecious } from "./keeping.ts";
import { Discovery } from "./kinds.ts";
import { type Member, type Members, membersOf } from "./members.ts";
import { prune } from "./removal.ts";
import type { AppliedManifests, ApplyManifestsOptions, ManifestSource } from "./types.ts";

const CONCURRENT_READS = 8;
/** The server takes a moment to use a CRD's new schema, and says nothing when it does. */
const AFTER_CRD_CHANGE_MS = 200;

const callsIn = new WeakMap<Run, number>();

export async function applySet(
  run: Run,
  source: ManifestSource,
  options: ApplyManifestsOptions,
): Promise<AppliedManifests> {
  checkCall(run);
  const manifests = await readSource(run, source);
  if (manifests.length === 0 && !options.allowEmpty)
    refuse("they hold no object, as after a failed render. To remove every object, pass allowEmpty.");
  const access = new Access(run, accountOf(run));
  const { account } = access;
  if (account && !(await exists(run, account))) {
    access.releaseUnused();
    throw new WaitError("ServiceAccountMissing", `Waiting for ServiceAccount ${keyOf(account)} to be created.`);
  }
  const explain = (error: unknown): never => {
    throw asWait(error, account);
  };
  const discovery = new Discovery(access.visit);
  const set = await membersOf(run, discovery, manifests, options.namespace ?? run.resource.metadata.namespace);
  const applied = await new Pass(run, access, options).over(set.members).catch(explain);
  const objects = [...applied.values()];
  if (objects.length === manifests.length) {
    const wanted = { entries: set.members.map(({ entry }) => entry), objects };
    run.ledger.pruneManifests = async (): Promise<void> => {
      if (callsIn.get(run) === 1) await prune(access, discovery, wanted).catch(explain);
    };
  }
  const shortfall = shortfallOf(run, set, applied);
  run.ledger.shortfall ??= shortfall;
  return { ready: !shortfall, objects };
}

function checkCall(run: Run): void {
  callsIn.set(run, (callsIn.get(run) ?? 0) + 1);
  if (run.resource.metadata.deletionTimestamp)
    throw new TypeError("ctx.applyManifests is not for cleanup. The objects are removed once cleanup has returned.");
  if (callsIn.get(run) !== 1)
    throw new TypeError("ctx.applyManifests was called twice in one run. Pass it all the manifests in one list.");
}

/** One look at every object, and then the writes. */
class Pass {
  readonly #run: Run;
  readonly #access: Access;
  readonly #options: ApplyManifestsOptions;
  readonly #found = new Map<Member, Found>();
  readonly #errors = new Map<Member, unknown>();
  /** The CRDs whose objects can be applied, by name. */
  readonly #usableCrds = new Map<string, CustomResourceDefinition>();

  constructor(run: Run, access: Access, options: ApplyManifestsOptions) {
    this.#run = run;
    this.#access = access;
    this.#options = options;
  }

  async over(members: readonly Member[]): Promise<Map<Member, KubeObject>> {
    const run = this.#run;
    const recorded = readInventory(run);
    await this.#look(members.filter(({ crd }) => !crd));
    await this.#look(members.filter((member) => member.crd && this.#isServed(member)));
    this.#access.releaseUnused();
    const reachable = members.filter((member) => this.#found.has(member));
    for (const member of reachable) this.#checkClaim(member);
    await writeInventory(run, [...recorded, ...reachable.map(({ entry }) => entry)]);
    const applied = new Map<Member, KubeObject>();
    for (const member of reachable) {
      const object = this.#isServed(member) && (await this.#apply(member));
      if (object) applied.set(member, object);
    }
    // A stall ends the retries, so it must not hide a failure that a retry could mend.
    const errors = members.filter((member) => this.#errors.has(member)).map((member) => this.#errors.get(member));
    if (errors.length > 0) throw errors.find((error) => !(error instanceof TerminalError)) ?? errors[0];
    return applied;
  }

  async #look(members: readonly Member[]): Promise<void> {
    const turns = new Semaphore(CONCURRENT_READS);
    const look = async (member: Member): Promise<void> => {
      try {
        const found = await this.#access.find(member.kind, member.entry.key);
        this.#found.set(member, found);
        const crd = isCrd(member.kind) && found.existing;
        if (crd && readinessOf(crd, this.#run.controller.env.clock.date()).state === "ready")
          this.#usableCrds.set(crd.metadata.name, crd as CustomResourceDefinition);
      } catch (error) {
        this.#note(member, error);
      }
    };
    await Promise.all(members.map((member) => turns.run(() => look(member))));
  }

  #isServed({ crd, kind }: Member): boolean {
    if (!crd) return true;
    const stored = this.#usableCrds.get(crd);
    return stored !== undefined && kindsDefinedBy(stored).some(({ version }) => version === kind.version);
  }

  #checkClaim(member: Member): void {
    const { visit, existing } = this.#found.get(member) as Found;
    const claim = existing && claimOn(visit, existing);
    if (!claim || mayTake(claim, this.#options.adopt || "orphans")) return;
    dependOn(visit, member.kind, member.entry.key);
    sighted(visit, member.kind, member.entry.key, existing);
    const [whose, remedy] =
      claim.is === "taken"
        ? [`belongs to ${claim.by}`, "Take it out of one of the two."]
        : ["was not made for this resource", "Take it out of the manifests, or adopt it."];
    throw new WaitError(
      "NameClash",
      `${titleOf(member.entry)} already exists and ${whose}, so no manifest was applied. ${remedy}`,
    );
  }

  async #apply(member: Member): Promise<KubeObject | undefined> {
    const { kind, manifest, entry } = member;
    const found = this.#found.get(member) as Found;
    const { adopt, onImmutable } = this.#options;
    const mayDelete = ![manifest, found.existing].some((object) => object && isPrecious(kind, object));
    const options = {
      lifetime: "cleanup",
      adopt: adopt || "orphans",
      onImmutable: mayDelete ? onImmutable : "stall",
    } as const;
    const object = await apply(found.visit, kind, manifest, options, found).catch((error) => this.#note(member, error));
    if (isCrd(kind) && (!object || object.metadata.generation !== found.existing?.metadata.generation)) {
      this.#usableCrds.delete(entry.key.name);
      if (object && found.existing) this.#run.requeueAfter(AFTER_CRD_CHANGE_MS);
    }
    return object;
  }

  #note(member: Member, error: unknown): undefined {
    this.#run.calls.check();
    if (error instanceof ConnectionError || (error instanceof WaitError && error.reason === "NameClash")) throw error;
    this.#errors.set(member, error);
    return undefined;
  }
}

function shortfallOf(run: Run, set: Members, applied: ReadonlyMap<Member, KubeObject>): Waiting | undefined {
  const now = run.controller.env.clock.date();
  const unready = set.members
    .map((member) => {
      const object = applied.get(member);
      const readiness = object
        ? readinessOf(object, now)
        : { state: "waiting", detail: "its CRD is not in effect yet" };
      return { ...readiness, title: titleOf(member.entry) };
    })
    .filter(({ state }) => state !== "ready");
  const others = unready.length + set.unknown.length - 1;
  const more = others > 0 ? ` ${others} more ${others > 1 ? "objects are" : "object is"} not ready.` : "";
  const sentence = (text: string): string => text.replace(/\.?$/, ".") + more;
  const failed = unready.find(({ state }) => state === "failed");
  if (failed) return new Waiting("ObjectFailed", sentence(`${failed.title} has failed: ${failed.detail}`));
  const [[missing], [first]] = [set.unknown, unready];
  if (missing) {
    const { apiVersion, kind, metadata } = missing;
    const remedy = `Install its CRD, or correct the manifest of ${metadata.name}`;
    return new Waiting("KindMissing", sentence(`The cluster does not serve ${kind} (${apiVersion}). ${remedy}`));
  }
  return first && new Waiting("ObjectNotReady", sentence(`Waiting for ${first.title}: ${first.detail}`));
}
