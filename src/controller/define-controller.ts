import { type Duration, milliseconds } from "../base/duration.ts";
import { UsageError } from "../base/errors.ts";
import type { JsonObject } from "../base/json.ts";
import type { Logger } from "../base/logger.ts";
import { type Kind, type ObjectOf, resourceName } from "../object/kind.ts";
import type { KubeObject, ObjectKey } from "../object/metadata.ts";
import { DNS_1035_LABEL } from "../object/names.ts";
import { statusLimit } from "../resource/own-status.ts";
import { isResource } from "../resource/resource.ts";
import type { Context, Declared, RunCalls, StatusOf } from "./context.ts";
import type { Manifests } from "./manifests/types.ts";
import type { Outcome, Result, Verdict } from "./outcome.ts";
import type { PodCall } from "./pod-calls.ts";
import { asWatch, type Declaration, type DeclaredKind, isMetadataOnly, type Watch } from "./watch.ts";

/** One RBAC rule, for requests that no list of kinds covers. */
export interface Permission {
  readonly kind: Kind;
  readonly subresource?: string;
  readonly verbs: readonly string[];
  /** Only these objects. */
  readonly names?: readonly string[];
  /** Only in the namespace that the operator runs in, instead of wherever it watches. */
  readonly ownNamespace?: boolean;
}

/** What a controller's `source` is given. */
export interface SourceContext {
  /** Queues a reconcile of this resource. */
  wake(resource: ObjectKey): void;
  readonly log: Logger;
  readonly signal: AbortSignal;
}

/** How a run ended. */
export interface RunReport {
  readonly resource: ObjectKey;
  readonly outcome: Outcome["type"];
  readonly seconds: number;
}

interface Settings<Deps> {
  /** In logs, metrics, the field manager and on each child, so do not change it later. The kind in lower case by default. */
  readonly name?: string;
  /** RBAC for what `ctx.client` does. The lists of kinds bring their own. */
  readonly permissions?: readonly Permission[];
  /**
   * `ready`: writes status, and keeps `observedGeneration`, `Ready`, `Reconciling` and `Stalled`; the default for our
   * own resources, and for one controller of a kind at most. `fields`: writes only what the function sets.
   * `none`: leaves status alone; the default for other kinds.
   */
  readonly status?: "ready" | "fields" | "none";
  /**
   * `GROUP/finalizer` by default, `GROUP/NAME` for a controller with a `name`, and `OPERATOR.trimtab.dev/NAME` on
   * another party's kind. Naming one gives the resource a finalizer even without `cleanup`.
   */
  readonly finalizer?: string;
  /** `OPERATOR/CONTROLLER` by default. */
  readonly fieldManager?: string;
  /** `--max-concurrent-reconciles` by default. */
  readonly concurrency?: number;
  /** For one run. Two minutes by default. */
  readonly timeout?: Duration;
  /** How often a resource runs when nothing happens. Ten hours by default. */
  readonly resync?: Duration;
  /** What the status says of a paused resource. `false` ignores pauses, as a controller that enforces a policy must. */
  readonly pausing?:
    | false
    | {
        /** Added to the message of `Paused`, such as "Failover has stopped too." */
        readonly message?: string;
        /** Your conditions that would go stale, such as `Available`. They are `Unknown` during a pause, as `Ready` is. */
        readonly conditions?: readonly string[];
      };
  /** Allows `ctx.cluster`. */
  readonly otherClusters?: boolean;
  /** Allows `ctx.connect`. */
  readonly connects?: boolean;
  /** Allows `ctx.exec`, `ctx.logs` or `ctx.evict`, and grants the RBAC rule for each. */
  readonly pods?: readonly PodCall[];
  /** Wakes resources on events outside Kubernetes. Runs while the controller does, and again after a throw. */
  readonly source?: (ctx: SourceContext, deps: Deps) => Promise<void> | void;
  /** Called after each run, for metrics. */
  readonly afterRun?: (report: RunReport, deps: Deps) => void;
  /** Called when a resource is gone or has left this shard, to drop what is held for it in memory. */
  readonly forget?: (resource: ObjectKey, deps: Deps) => void;
}

type Handler<K extends Kind, Owns, Reads, Writes, Shares, Deps> = (
  resource: ObjectOf<K>,
  ctx: RunCalls<
    K,
    DeclaredKind<Owns | Reads | Writes | Shares>,
    DeclaredKind<Owns>,
    DeclaredKind<Writes>,
    DeclaredKind<Shares>
  >,
  deps: Deps,
) => Promise<Result> | Result;

interface ControllerOptions<K extends Kind, Owns, Reads, Writes, Shares, Watches, Deps> extends Settings<Deps> {
  /** Kinds of children, for `ctx.apply` and `ctx.create`. */
  readonly owns?: readonly Owns[];
  /** Kinds for `ctx.get` and `ctx.list`. */
  readonly reads?: readonly Reads[];
  /** Kinds to read, `ctx.patch` and `ctx.delete`. */
  readonly writes?: readonly Writes[];
  /** Kinds to read and `ctx.share`. */
  readonly shares?: readonly Shares[];
  /** Kinds whose changes wake resources that have not read them: `watch(Kind, { wakes })`. They can be read too. */
  readonly watches?: readonly Watches[];
  /** Allows `ctx.applyManifests`, for kinds that are known only at run time: `manifests({ kinds })`. */
  readonly applies?: Manifests<NoInfer<ObjectOf<K>>>;
  /** Brings the world in line with the resource. It must be safe to repeat. */
  readonly reconcile: Handler<K, Owns, Reads | Watches, Writes, Shares, Deps>;
  /** Runs when the resource is deleted, which is held up until this returns. It must be safe to repeat. */
  readonly cleanup?: Handler<K, Owns, Reads | Watches, Writes, Shares, Deps>;
  /** Sets the status fields that follow from how a run ended, such as a phase. Also called if `reconcile` was not. */
  readonly summarize?: (status: StatusOf<K>, verdict: Verdict) => void;
}

export type Role = "primary" | keyof Declared;
export type AnyContext = Context<Kind, Required<Declared>>;
type AnyHandler<Deps> = (resource: KubeObject, ctx: AnyContext, deps: Deps) => Promise<Result> | Result;

export interface ControllerDefinition<Deps = unknown> extends Omit<Settings<Deps>, "timeout" | "resync"> {
  readonly name: string;
  readonly kind: Kind;
  readonly status: "ready" | "fields" | "none";
  /** In the order in which reads consult them. */
  readonly watches: readonly (Watch & { readonly role: Role })[];
  readonly applies?: Manifests;
  readonly needsFinalizer: boolean;
  readonly timeoutMs: number;
  readonly resyncMs: number;
  readonly reconcile: AnyHandler<Deps>;
  readonly cleanup?: AnyHandler<Deps>;
  readonly summarize?: (status: JsonObject, verdict: Verdict) => void;
}

/** The result of `defineController`. `Deps` is what it needs from the operator's `setup`. */
export interface Controller<Deps = unknown, K extends Kind = Kind> {
  readonly name: string;
  readonly kind: K;
  readonly "~definition": ControllerDefinition<Deps>;
}

/** Declares the kinds that a controller touches, and its function. Caches, watches and RBAC follow from that. */
export function defineController<
  Primary extends Declaration,
  Owns extends Declaration = never,
  Reads extends Declaration = never,
  Writes extends Declaration = never,
  Shares extends Declaration = never,
  Watches extends Watch = never,
  Deps = unknown,
>(
  primary: Primary,
  options: ControllerOptions<DeclaredKind<Primary>, Owns, Reads, Writes, Shares, Watches, Deps>,
): Controller<Deps, DeclaredKind<Primary>> {
  const { owns = [], reads = [], writes = [], shares = [], watches = [], timeout, resync, ...settings } = options;
  const kind = asWatch(primary).watched as DeclaredKind<Primary>;
  const under = (role: Role, declarations: readonly Declaration[]): (Watch & { role: Role })[] =>
    declarations.map((declaration) => ({ ...asWatch(declaration), role }));
  const ownsAcrossScope = kind.scope === "Namespaced" && owns.some((each) => asWatch(each).watched.scope === "Cluster");
  const definition: ControllerDefinition<Deps> = {
    ...(settings as unknown as ControllerDefinition<Deps>),
    name: options.name ?? kind.kind.toLowerCase(),
    kind,
    status: options.status ?? (isResource(kind) && kind["~definition"].statusSubresource ? "ready" : "none"),
    watches: [
      ...under("owns", owns),
      ...under("shares", shares),
      ...under("primary", [primary]),
      ...under("writes", writes),
      ...under("reads", [...reads, ...watches]),
    ],
    needsFinalizer: Boolean(
      options.cleanup ||
        options.finalizer ||
        options.otherClusters ||
        options.applies ||
        shares.length ||
        ownsAcrossScope,
    ),
    timeoutMs: milliseconds(timeout ?? "2m"),
    resyncMs: milliseconds(resync ?? "10h"),
  };
  const mistake = mistakeIn(definition, watches);
  if (mistake) throw new UsageError(`Controller "${definition.name}": ${mistake}`);
  return { name: definition.name, kind, "~definition": definition };
}

function mistakeIn(definition: ControllerDefinition<never>, mapped: readonly Watch[]): string | undefined {
  const { name, concurrency = 1, finalizer, timeoutMs, resyncMs } = definition;
  if (!DNS_1035_LABEL.test(name)) return "a name is up to 63 lower-case letters, digits and dashes.";
  if (!Number.isInteger(concurrency) || concurrency < 1) return "concurrency must be a whole number, 1 or more.";
  if (timeoutMs === 0 || resyncMs === 0) return "timeout and resync must be longer than zero.";
  if (finalizer !== undefined && !/^[-a-z0-9.]+\/[-\w.]{1,63}$/.test(finalizer)) {
    return `write the finalizer "${finalizer}" with a domain, like example.com/finalizer.`;
  }
  const limit = isResource(definition.kind) ? statusLimit(definition.kind["~definition"]) : undefined;
  if (limit && definition.status !== "none" && definition.status !== limit.most)
    return `status: "${definition.status}" does not suit ${definition.kind.kind}, because ${limit.because}. Set status: "${limit.most}".`;
  if (definition.summarize && definition.status === "none") return 'summarize needs status: "fields" or "ready".';
  if (definition.pausing && definition.status !== "ready")
    return 'only the controller with status: "ready" reports a pause, so give that one these pausing settings.';
  if (definition.kind.scope === "Cluster" && typeof definition.applies?.["~settings"].serviceAccount === "string")
    return `a ${definition.kind.kind} has no namespace, so write its serviceAccount as { name, namespace }.`;
  const unmapped = mapped.find((each) => !each.options?.wakes);
  if (unmapped) return `${asWatch(unmapped).watched.kind} is under watches, so it needs watch(Kind, { wakes }).`;
  const owned = definition.watches.filter(({ role }) => role === "owns").map(({ watched }) => resourceName(watched));
  const twice = owned.find((name, index) => owned.indexOf(name) !== index);
  if (twice)
    return `${twice} is under owns twice. For children in several namespaces, list the kind once, without a namespace.`;
  for (const { watched, options, role } of definition.watches) {
    if ((role === "owns" || role === "shares") && (options.labels || options.fields || isMetadataOnly(watched))) {
      return `${watched.kind} under ${role} can be narrowed only by namespace, or some of its objects would be lost.`;
    }
  }
  return undefined;
}
