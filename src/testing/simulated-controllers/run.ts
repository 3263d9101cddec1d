// Stands in for the controller manager and the scheduler, where only etcd and the API server can be had.
import { backoff } from "../../base/backoff.ts";
import type { Clock } from "../../base/clock.ts";
import { messageOf } from "../../base/errors.ts";
import type { Change } from "../../cache/store.ts";
import type { Backend } from "../../client/backend.ts";
import { discover, storedKinds } from "../../client/discovery.ts";
import { hasCode, isOutage } from "../../client/errors.ts";
import { CustomResourceDefinition } from "../../kinds/apiextensions.ts";
import { ConfigMap, Namespace, ServiceAccount } from "../../kinds/core.ts";
import { conditionOf } from "../../object/conditions.ts";
import { isBuiltIn, type Kind, resourceName } from "../../object/kind.ts";
import { controllerOf, type KubeObject, keyOf, parseKey } from "../../object/metadata.ts";
import { WorkQueue } from "../../queue/work-queue.ts";
import { eventually } from "../eventually.ts";
import { aggregatedRoles } from "./aggregated-roles.ts";
import { claims, ephemeralClaims, volumes } from "./claims.ts";
import { daemonSets } from "./daemon-sets.ts";
import { deployments } from "./deployments.ts";
import { disruptionBudgets } from "./disruption-budgets.ts";
import { collectGarbage, concernedBy } from "./garbage-collector.ts";
import { jobPods, jobs } from "./jobs.ts";
import { namespaces } from "./namespaces.ts";
import { replicaSets } from "./replica-sets.ts";
import { scheduler } from "./scheduler.ts";
import type { Run, StandIn } from "./stand-in.ts";
import { statefulSets } from "./stateful-sets.ts";
import { Refusal } from "./workloads.ts";
import { World } from "./world.ts";

const WORKERS = 16;
const GARBAGE = "garbage";

/** Resolves once they are at work, which they are until the signal aborts. `authority` is the server's, in PEM. */
export async function startSimulatedControllers(
  backend: Backend,
  clock: Clock,
  authority: string,
  signal: AbortSignal,
): Promise<void> {
  const standIns: StandIn[] = [
    ...[namespaces(authority), aggregatedRoles, scheduler(), claims, ephemeralClaims, volumes, disruptionBudgets],
    ...[deployments, replicaSets, statefulSets, daemonSets, jobs, jobPods],
  ];
  const manager = new Manager(standIns, backend, clock, signal);
  const needed = standIns.flatMap(({ kind, owns = [], reads = [] }) => [kind, ...owns, ...reads]);
  const whole = new Set([...needed, CustomResourceDefinition].map(resourceName));
  const builtIn = storedKinds(await discover(backend)).filter(isBuiltIn);
  await Promise.all(builtIn.map((kind) => manager.world.follow(kind, !whole.has(resourceName(kind)))));
  manager.start();
  const has = (kind: Kind, name: string): boolean => Boolean(manager.world.get(kind, { namespace: "default", name }));
  await eventually(() => signal.aborted || (has(ServiceAccount, "default") && has(ConfigMap, "kube-root-ca.crt")));
}

/** A task is a stand-in's index or `GARBAGE`, a resource and a key, with spaces between them. */
class Manager {
  readonly world: World;
  readonly #standIns: readonly StandIn[];
  readonly #signal: AbortSignal;
  readonly #queue: WorkQueue;
  readonly #failures = new Map<string, number>();

  constructor(standIns: readonly StandIn[], backend: Backend, clock: Clock, signal: AbortSignal) {
    this.#standIns = standIns;
    this.#signal = signal;
    this.#queue = new WorkQueue(clock, (task) => task.slice(0, task.indexOf(" ")));
    this.world = new World(backend, clock, signal, (kind, change) => this.#route(kind, change));
  }

  start(): void {
    void this.#queue.run(WORKERS, this.#signal, (task) => this.#work(task));
  }

  #route(kind: Kind, change: Change): void {
    const resource = resourceName(kind);
    if (resource === resourceName(CustomResourceDefinition)) this.#followCustomKind(change);
    for (const item of concernedBy(this.world, kind, change))
      this.#queue.add(`${GARBAGE} ${resourceName(item.kind)} ${keyOf(item.object.metadata)}`);
    const versions = [change.previous, change.current].filter((object) => object !== undefined);
    for (const [index, standIn] of this.#standIns.entries()) {
      for (const object of versions.flatMap((changed) => this.#wokenBy(standIn, resource, changed))) {
        if (standIn.concerns?.(object) === false) continue;
        this.#queue.add(`${index} ${resourceName(standIn.kind)} ${keyOf(object.metadata)}`);
      }
    }
  }

  #wokenBy({ kind, owns = [], reads = [] }: StandIn, resource: string, changed: KubeObject): KubeObject[] {
    const isChanged = (each: Kind): boolean => resourceName(each) === resource;
    const { namespace } = changed.metadata;
    const owner = controllerOf(changed.metadata);
    if (kind === Namespace && namespace && reads.some(isChanged))
      return [this.world.get(kind, { name: namespace }) ?? []].flat();
    if (reads.some(isChanged) || (owns.some(isChanged) && !owner)) return this.world.list(kind, namespace);
    if (isChanged(kind)) return [changed];
    const controller =
      owns.some(isChanged) && owner?.kind === kind.kind && this.world.get(kind, { ...owner, namespace });
    return controller ? [controller] : [];
  }

  #followCustomKind({ previous, current }: Change): void {
    const crd = (current ?? previous) as CustomResourceDefinition;
    const { group, names, scope, versions } = crd.spec;
    const served = versions.filter((each) => each.served);
    // The stored version can be read while the conversion webhook is down.
    const version = (served.find(({ storage }) => storage) ?? served[0])?.name ?? "";
    const kind = { apiVersion: `${group}/${version}`, group, version, kind: names.kind, plural: names.plural, scope };
    if (!current || !version) this.world.forget(kind as Kind);
    else if (conditionOf(crd, "Established")?.status === "True") void this.world.follow(kind as Kind, true);
  }

  async #work(task: string): Promise<void> {
    // The names of roles can hold spaces.
    const [who, resource = "", ...key] = task.split(" ");
    const { world } = this;
    const kind = world.kindNamed(resource);
    const object = kind && world.get(kind, parseKey(key.join(" ")));
    const standIn = this.#standIns[Number(who)];
    const run: Run = {
      world,
      hasCome: (time): boolean => {
        const delayMs = time - Date.now();
        if (delayMs > 0) this.#queue.addAfter(task, Math.min(delayMs, 3_600_000));
        return delayMs <= 0;
      },
    };
    try {
      if (object && who === GARBAGE) await collectGarbage({ kind, object }, run);
      else if (object && standIn?.concerns?.(object) !== false) await standIn?.reconcile(object, run);
      this.#failures.delete(task);
    } catch (error) {
      if (this.#signal.aborted) return;
      const failures = (this.#failures.get(task) ?? 0) + 1;
      this.#failures.set(task, failures);
      this.#queue.addAfter(task, backoff(failures, 10, 10_000));
      if (failures === 5 && !isExpected(error))
        process.emitWarning(`The simulated controllers are stuck on ${resource} ${key.join(" ")}: ${messageOf(error)}`);
    }
  }
}

/** Races, outages and the verdicts of admission. Anything else is a fault of the simulation. */
function isExpected(error: unknown): boolean {
  return error instanceof Refusal || isOutage(error) || hasCode(error, 403, 404, 409);
}
