// A run's way to the objects of its manifests: as which user, and through which watches.
//
// Invariants:
// 1. With an account, every request is made as that account, those of the watches too. Resources share a watch only
//    if they have the same account.
// 2. A watch runs for as long as the latest manifests of some resource need it.
// 3. A watch that fails is not believed, and does not make the operator unhealthy. Its resources read from the server,
//    and poll.
import { silentLogger } from "../../base/logger.ts";
import { abortScope, unlessAborted } from "../../base/signals.ts";
import { Caches } from "../../cache/caches.ts";
import type { Backend } from "../../client/backend.ts";
import { isOutage } from "../../client/errors.ts";
import type { Kind } from "../../object/kind.ts";
import type { KubeObject, ObjectKey } from "../../object/metadata.ts";
import { Owner } from "../children/ownership.ts";
import type { ControllerDefinition } from "../define-controller.ts";
import type { Memory } from "../loop/memory.ts";
import type { ClusterViews } from "../routing/views.ts";
import { type ControllerParts, type Run, UNWATCHED_POLL_MS, type Visit } from "../run/run.ts";
import type { Account } from "./account.ts";

/** For one resource. What they do not cover is polled. */
const MOST_WATCHES = 100;

interface SharedWatch {
  readonly cluster: ClusterViews;
  /** The keys of the resources that hold it. */
  readonly users: Set<string>;
  stop(): void;
}

interface Opened {
  readonly visit: Visit;
  readonly isCurrent: boolean;
}

export interface Found {
  /** What to apply the object through. */
  readonly visit: Visit;
  readonly existing: KubeObject | undefined;
}

const pools = new WeakMap<ControllerParts, Map<string, SharedWatch>>();
const holdings = new WeakMap<Memory, Holding>();

export class Access {
  readonly account: Account | undefined;
  /** For requests that need no cache. */
  readonly visit: Visit;
  readonly #run: Run;
  readonly #owner: Owner;
  readonly #holding: Holding;
  readonly #user: string | undefined;
  readonly #used = new Set<string>();
  readonly #opened = new Map<string, Promise<Opened>>();

  constructor(run: Run, account: Account | undefined) {
    this.account = account;
    this.#run = run;
    this.#owner = new Owner(run.controller, run.resource.metadata, "manifests");
    this.#holding = holdings.get(run.memory) ?? new Holding(run.controller, run.key, run.memory);
    this.#user = account && `system:serviceaccount:${account.namespace}:${account.name}`;
    this.visit = this.#visit("", []);
  }

  async find(kind: Kind, key: ObjectKey): Promise<Found> {
    // An account may have its rights in one namespace only.
    const isEverywhere = !this.account && this.#run.controller.env.namespaces.length === 0;
    const namespace = isEverywhere ? undefined : key.namespace;
    const id = [kind.apiVersion, kind.kind, kind.plural, kind.scope, namespace].join(" ");
    const opening = this.#opened.get(id) ?? this.#open(id, kind, namespace);
    this.#opened.set(id, opening);
    const { visit, isCurrent } = await opening;
    const cached = isCurrent ? visit.cluster.view(kind, "owns").get(key) : undefined;
    return { visit, existing: cached ?? (await visit.client.get(kind, key)) };
  }

  /** Lets go of the watches that earlier runs needed, and this one has not. */
  releaseUnused(): void {
    this.#holding.keepOnly(this.#used);
  }

  async #open(id: string, kind: Kind, namespace: string | undefined): Promise<Opened> {
    const run = this.#run;
    const { signal } = run.calls;
    const visit = this.#visit(id, [{ watched: kind, options: { namespace }, role: "owns" }]);
    const { connection } = visit.cluster;
    const isCurrent =
      this.#opened.size < MOST_WATCHES && !(await unlessAborted(connection.caches.startOrFail(), signal));
    if (!isCurrent) run.requeueAfter(UNWATCHED_POLL_MS);
    await run.memory.ownWrites.checkUnanswered(connection, signal);
    return { visit, isCurrent };
  }

  #visit(what: string, watches: ControllerDefinition["watches"]): Visit {
    const id = `manifests ${this.#user ?? ""} ${what}`;
    this.#used.add(id);
    return { ...this.#run.visit(this.#holding.hold(id, this.#user, watches)), owner: this.#owner };
  }
}

/** The watches that one resource holds. It lasts between runs, so it must not refer to one. */
class Holding {
  readonly #controller: ControllerParts;
  readonly #resource: string;
  readonly #pool: Map<string, SharedWatch>;
  readonly #held = new Map<string, SharedWatch>();

  constructor(controller: ControllerParts, resource: string, memory: Memory) {
    this.#controller = controller;
    this.#resource = resource;
    this.#pool = pools.get(controller) ?? new Map();
    pools.set(controller, this.#pool);
    holdings.set(memory, this);
    memory.subscriptions.onCancelAll = (): void => this.keepOnly(new Set());
  }

  hold(id: string, user: string | undefined, watches: ControllerDefinition["watches"]): ClusterViews {
    const shared = this.#pool.get(id) ?? sharedWatch(this.#controller, id, user, watches);
    this.#pool.set(id, shared);
    this.#held.set(id, shared);
    shared.users.add(this.#resource);
    return shared.cluster;
  }

  keepOnly(ids: ReadonlySet<string>): void {
    for (const [id, shared] of this.#held) {
      if (ids.has(id)) continue;
      this.#held.delete(id);
      shared.users.delete(this.#resource);
      if (shared.users.size > 0) continue;
      this.#pool.delete(id);
      shared.stop();
    }
  }
}

function sharedWatch(
  { env, home, wake }: ControllerParts,
  purpose: string,
  user: string | undefined,
  watches: ControllerDefinition["watches"],
): SharedWatch {
  const { signal, abort } = abortScope(env.abort);
  const backend = user ? impersonating(env.home.backend, user) : env.home.backend;
  const caches = new Caches(backend, silentLogger, env.clock, signal);
  const users = new Set<string>();
  // An outage ends with a new list, which shows what was missed. A right that is taken away may never come back.
  caches.health.onChange((healthy) => {
    if (!healthy && !isOutage(caches.problem)) for (const key of users) wake(key, "a watch of its objects failed");
  });
  return { cluster: home.alike(watches, { ...env.home, purpose, backend, caches }), users, stop: abort };
}

function impersonating(backend: Backend, impersonate: string): Backend {
  return {
    send: (request) => backend.send({ ...request, impersonate }),
    watch: (request) => backend.watch({ ...request, impersonate }),
  };
}
