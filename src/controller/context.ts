// What an author's function can do. Types only: `create-context.ts` builds one for each run.
import type { Duration } from "../base/duration.ts";
import type { Logger } from "../base/logger.ts";
import type { Client, DeleteOptions, JsonPatchOperation, MergePatch, Target } from "../client/client.ts";
import type { CommonStatus } from "../object/conditions.ts";
import type { InputOf, Kind, ObjectOf } from "../object/kind.ts";
import type { ObjectKey } from "../object/metadata.ts";
import type { AppliedManifests, ApplyManifestsOptions, ManifestSource } from "./manifests/types.ts";
import type { Waiting } from "./outcome.ts";
import type { PodCalls } from "./pod-calls.ts";
import type { ListFilter } from "./watch.ts";

/** The kinds that a controller declared, each as a union: `{ owns: typeof Deployment | typeof Service }`. */
export interface Declared {
  readonly owns?: Kind;
  readonly reads?: Kind;
  readonly writes?: Kind;
  readonly shares?: Kind;
}

type Under<D extends Declared, Role extends keyof Declared> = Extract<D[Role & keyof D], Kind>;

type DeepPartial<T> = T extends readonly (infer Item)[]
  ? readonly DeepPartial<Item>[]
  : T extends object
    ? { readonly [Key in keyof T]?: DeepPartial<T[Key]> }
    : T;

// Lists stay read-only, so that a child's status can be assigned as it is. Assign a new list to change one.
type Draft<T> = T extends readonly unknown[] ? T : T extends object ? { -readonly [Key in keyof T]: Draft<T[Key]> } : T;

/** The author's part of a kind's status. */
export type StatusOf<K extends Kind> =
  ObjectOf<K> extends { readonly status?: infer Status }
    ? Draft<Partial<Omit<NonNullable<Status>, keyof CommonStatus>>>
    : Record<string, never>;

/**
 * How long a child lives.
 * - `owner`: as long as the resource, by an owner reference.
 * - `cleanup`: until `cleanup` has returned. Children in another namespace or cluster cannot use `owner`, and get this.
 * - `kept`: until `ctx.delete`. A later resource of the same kind, namespace and name has it as its child again.
 */
export type Lifetime = "owner" | "cleanup" | "kept";

/** How `ctx.apply` makes and keeps a child. */
export interface ApplyOptions<K extends Kind = Kind> {
  /** `"owner"` by default: the child goes with the resource. `"cleanup"`: after `cleanup`. `"kept"`: by `ctx.delete`. */
  readonly lifetime?: Lifetime;
  /** What to take over. `"orphans"`, the default: a child of an earlier resource of this name. `true`: any uncontrolled object. */
  readonly adopt?: boolean | "orphans";
  /** Creates the child if it is absent, never changes it, and returns what is stored. For generated passwords. */
  readonly createOnce?: boolean;
  /** Fields that are set when the child is created and then left to others, such as `replicas` to an autoscaler. */
  readonly initial?: DeepPartial<InputOf<K>>;
  /** When a field cannot be changed: stall (the default), or delete the child and create it again. */
  readonly onImmutable?: "stall" | "recreate";
}

/** What `ctx.plan` holds while `trimtab plan` runs the code. */
export interface PlanContext {
  /** Tells the plan's reader of a step that the code skips, such as "the users inside the server". */
  leaveOut(what: string): void;
}

export interface ReadOptions {
  /** Asks the API server instead of the cache. */
  readonly live?: boolean;
}

/** Reads and writes in one cluster: what `ctx.cluster` gives, and a part of every `ctx`. */
export type ClusterContext<D extends Declared> = ClusterCalls<
  Under<D, keyof Declared>,
  Under<D, "owns">,
  Under<D, "writes">,
  Under<D, "shares">
>;

/** The type of `ctx`, for a function of your own. It need name only the kinds that it uses. */
export type Context<Primary extends Kind, D extends Declared = Record<never, never>> = RunCalls<
  Primary,
  Under<D, keyof Declared>,
  Under<D, "owns">,
  Under<D, "writes">,
  Under<D, "shares">
>;

/** Names without a namespace are in the resource's. */
interface ClusterCalls<in Read extends Kind, in Owned extends Kind, in Written extends Kind, in Shared extends Kind>
  extends PodCalls {
  /** The object, or `undefined`. A later change to it, its creation included, wakes this resource. */
  get<K extends Read>(kind: K, target: Target, options?: ReadOptions): Promise<ObjectOf<K> | undefined>;
  /** The matching objects that the declaration caches, by name. A later change to that set wakes this resource. */
  list<K extends Read>(
    kind: K,
    options?: ListFilter & ReadOptions & { readonly allNamespaces?: boolean },
  ): Promise<readonly ObjectOf<K>[]>;
  /** Makes a child match `object`, and returns it. Its name defaults to the resource's. Sends nothing if it matches. */
  apply<K extends Owned>(kind: K, object: InputOf<K>, options?: ApplyOptions<K>): Promise<ObjectOf<K>>;
  /** Creates a new child on each call, named from `metadata.generateName`. Later runs `retain` it, or `prune` takes it. */
  create<K extends Owned>(kind: K, object: InputOf<K>, options?: Pick<ApplyOptions, "lifetime">): Promise<ObjectOf<K>>;
  /** Spares a child or shared object from `prune`. After its apply or share has failed, lets `prune` go ahead. */
  retain(kind: Owned | Shared, target: Target): void;
  /** Owns some fields of another party's object, until they are pruned or the resource is deleted. Waits for the object. */
  share<K extends Shared>(
    kind: K,
    fields: DeepPartial<InputOf<K>> & { readonly metadata: ObjectKey },
  ): Promise<ObjectOf<K>>;
  /**
   * A JSON merge patch, or a JSON patch. A merge patch that would change nothing is not sent. Given an object, it never
   * reaches a later one of that name.
   */
  patch<K extends Written>(
    kind: K,
    target: Target,
    patch: MergePatch<ObjectOf<K>> | readonly JsonPatchOperation[],
  ): Promise<ObjectOf<K>>;
  /** Deletes an object of a kind under `writes`, or one of this resource's children. Returns whether there was one. */
  delete(kind: Written | Owned, target: Target, options?: Omit<DeleteOptions, "signal">): Promise<boolean>;
  /** The end of the cluster's DNS names, as in `NAME.NAMESPACE.svc.DOMAIN`. It is usually `cluster.local`. */
  readonly clusterDomain: string;
  /** Every other verb and subresource. Declare their RBAC under `permissions`. */
  readonly client: Client;
}

/** One run's access to the cluster and to the resource's status. Every call throws once the run has ended. */
export interface RunCalls<
  Primary extends Kind,
  in Read extends Kind,
  in Owned extends Kind,
  in Written extends Kind,
  in Shared extends Kind,
> extends ClusterCalls<Primary | Read, Owned, Written, Shared> {
  /** A draft, starting as the stored status. It is written when the run ends, if it changed, also after a throw. */
  readonly status: StatusOf<Primary>;
  /** Writes the draft now, and throws if the resource has changed since this run saw it. */
  saveStatus(): Promise<void>;
  /** Sets a condition. Setting `Ready`, `Reconciling` or `Stalled` takes it from the runtime for this run. */
  condition(type: string, status: boolean | "Unknown", reason: string, message?: string): void;
  /** Removes a condition that no longer applies, if it is there. */
  removeCondition(type: string): void;
  /** Return this to say that the resource is not ready yet, and why. */
  waiting(reason: string, message: string): Waiting;
  /** The current time, which a test in memory can set and advance. */
  now(): Date;
  /** Runs again after this time at the latest, whatever this run and those until then come to. */
  requeueAfter(delay: Duration): void;
  /** Deletes the children, in every cluster, that this run has not applied or retained. Call it after the last apply. */
  prune(...kinds: (Owned | Shared)[]): Promise<void>;
  /**
   * Keeps exactly these objects in the cluster, for a controller with `applies`. Call it once in a run, with all of them.
   * The resource is not `Ready` until they are.
   */
  applyManifests(source: ManifestSource, options?: ApplyManifestsOptions): Promise<AppliedManifests>;
  /** False for a namespace that `--namespace` leaves out, where the operator has no rights and `apply` would stall. */
  watchesNamespace(namespace: string): boolean;
  /** Records an event on the resource. Repeats are folded into one. */
  event(reason: string, message: string, type?: "Normal" | "Warning"): void;
  /** The same calls in another cluster, for a controller with `otherClusters`. Waits while it cannot be reached. */
  cluster(name: string): Promise<ClusterCalls<Read, Owned, Written, Shared>>;
  /** True in the `cleanup` of a resource that is being deleted with `--cascade=orphan`, which spares every child. */
  readonly orphaning: boolean;
  /** Set only in a plan, where every write is a dry run, and a call to a pod or to the outside is refused. */
  readonly plan?: PlanContext;
  /** Each line names the controller and the resource. */
  readonly log: Logger;
  /** Aborts on time-out, shutdown and loss of leadership. Pass it to every outside call. */
  readonly signal: AbortSignal;
}
