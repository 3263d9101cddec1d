// The state of one reconcile of one resource. What happens in a run, and in which order, is in `steps.ts`.
import type { Logger } from "../../base/logger.ts";
import type { Backend } from "../../client/backend.ts";
import { Client, type ClientDefaults, type MergePatch } from "../../client/client.ts";
import { type KubeObject, keyOf, type Metadata } from "../../object/metadata.ts";
import { Ledger } from "../children/ledger.ts";
import { Owner } from "../children/ownership.ts";
import type { ControllerDefinition } from "../define-controller.ts";
import type { Environment } from "../environment.ts";
import type { Identity } from "../identity.ts";
import type { Memory } from "../loop/memory.ts";
import type { ClusterViews } from "../routing/views.ts";
import { Calls } from "./calls.ts";
import type { EventRecorder } from "./event-recorder.ts";
import { RunBackend } from "./run-backend.ts";
import { TrackedClient } from "./tracked-client.ts";

/** How often a resource runs if it read something whose changes no cache or watch would see. */
export const UNWATCHED_POLL_MS = 30_000;

/** What all runs of one controller have in common. */
export interface ControllerParts {
  readonly definition: ControllerDefinition;
  readonly identity: Identity;
  readonly env: Environment;
  readonly home: ClusterViews;
  readonly remotes: { visit(run: Run, cluster: string): Promise<Visit> };
  readonly events: EventRecorder;
  readonly wake: (resource: string, cause: string) => void;
  /** Told each time that a repair is held back, because another party keeps undoing it. */
  readonly onFight?: () => void;
}

/** A run's access to one cluster. */
export interface Visit {
  readonly run: Run;
  readonly cluster: ClusterViews;
  readonly backend: Backend;
  readonly client: Client;
  /** Whose children it applies, if not those of `run.owner`. */
  readonly owner?: Owner;
}

export class Run {
  readonly controller: ControllerParts;
  readonly key: string;
  readonly memory: Memory;
  readonly calls: Calls;
  readonly log: Logger;
  readonly ledger = new Ledger();
  /** What it has written, such as `apply Deployment default/web`. */
  readonly writes: string[] = [];
  readonly home: Visit;
  /** Gives up this run's place among the controller's workers. */
  readonly yieldSlot: () => void;
  /** The resource as this run first saw it, or as the run's last conditional write left it. */
  resource: KubeObject;
  #owner: Owner | undefined;

  constructor(controller: ControllerParts, resource: KubeObject, memory: Memory, yieldSlot: () => void) {
    const { env, definition } = controller;
    const { name, namespace } = resource.metadata;
    this.controller = controller;
    this.resource = resource;
    this.key = keyOf(resource.metadata);
    this.memory = memory;
    this.yieldSlot = yieldSlot;
    this.calls = new Calls(env.abort, definition.timeoutMs, env.clock, env.tracer?.onResult);
    this.log = env.log.child({ namespace, name });
    this.home = this.visit(controller.home);
  }

  /** The resource as the owner of children. It is made on first use, because that takes a hash. */
  get owner(): Owner {
    this.#owner ??= new Owner(this.controller, this.resource.metadata);
    return this.#owner;
  }

  visit(cluster: ClusterViews): Visit {
    const backend = new RunBackend(this, cluster.connection, "step");
    return { run: this, cluster, backend, client: new Client(backend, this.#clientDefaults()) };
  }

  /** What the author gets as `ctx.client`. */
  authorsClient({ backend }: Visit): Client {
    return new TrackedClient(this.calls, backend, this.#clientDefaults());
  }

  /** For the final write of the status, which goes out even after a time-out. */
  endingClient(): Client {
    return new Client(new RunBackend(this, this.home.cluster.connection, "ending"), this.#clientDefaults());
  }

  requeueAfter(delayMs: number): void {
    const due = this.controller.env.clock.now() + delayMs;
    this.memory.requeueAt = Math.min(due, this.memory.requeueAt ?? due);
  }

  /** Fails with a conflict if the resource has changed since this run saw it, because a patch replaces a list whole. */
  async patchMetadata(changes: MergePatch<Metadata>): Promise<void> {
    const metadata = { ...changes, resourceVersion: this.resource.metadata.resourceVersion };
    this.resource = await this.home.client.patch(this.controller.definition.kind, this.resource, { metadata });
  }

  #clientDefaults(): ClientDefaults {
    return { namespace: this.resource.metadata.namespace, fieldManager: this.controller.identity.fieldManager };
  }
}
