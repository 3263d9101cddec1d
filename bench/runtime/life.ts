// A resource's whole life. This plays the user, the Deployment controller and the garbage collector, alike for all.
import { Application } from "../../operators/application/src/application.ts";
import { Deployment, Service } from "../../src/kinds.ts";
import { conditionOf } from "../../src/object/conditions.ts";
import { Changes } from "./changes.ts";
import type { Program } from "./contenders.ts";
import type { Plane } from "./control-plane.ts";
import { countFromNow } from "./observer.ts";
import type { Measures } from "./results.ts";
import { Running } from "./running.ts";
import { applicationAt, CONCURRENCY, nameAt } from "./workload.ts";

/** Enough that no worker of the operator lacks work. */
const LIVES_AT_ONCE = 2 * CONCURRENCY;
const NEW_IMAGE = "registry.example.com/shop:2";

/** The pods that exist, are up to date and are available, at each status of the two rollouts. */
const ROLLOUTS = [
  [
    [2, 2, 0],
    [2, 2, 1],
    [2, 2, 2],
  ],
  [
    [3, 1, 2],
    [3, 2, 2],
    [2, 2, 2],
  ],
] as const;
/** A creation, an edit, three deletions and the statuses. */
const OWN_WRITES = 5 + ROLLOUTS.flat().length;

export async function lifeTrial(
  program: Program,
  plane: Plane,
  lives: number,
  check: (app: Application, deployment: Deployment) => void,
): Promise<Measures> {
  const live = await lifeIn(plane, check);
  return Running.during(program, plane, async (running) => {
    await running.idleAfter(0);
    const counts = await countFromNow(plane);
    const startedAt = performance.now();
    let next = 0;
    const work = async (): Promise<void> => {
      while (next < lives) await live(next++);
    };
    await Promise.all(Array.from({ length: LIVES_AT_ONCE }, work));
    const convergeSeconds = (performance.now() - startedAt) / 1000;
    const reconciles = await running.idleAfter(lives);
    const measured = { convergeSeconds, cpuSeconds: running.cpuSeconds(), reconciles, ...(await counts()) };
    return { ...measured, writes: measured.writes - lives * OWN_WRITES, peakMiB: running.peakMiB() };
  });
}

async function lifeIn(
  plane: Plane,
  check: (app: Application, deployment: Deployment) => void,
): Promise<(index: number) => Promise<void>> {
  const { client } = plane;
  const applications = await Changes.of(plane, Application);
  // The API server encodes an event once for each format, and no contender may get this watch's share for free.
  const deployments = await Changes.of(plane, Deployment, { metadataOnly: true });

  async function rollOut(name: string, generation: 1 | 2, cause: () => Promise<unknown>): Promise<void> {
    const changed = deployments.next(name, ({ metadata }) => metadata.generation === generation);
    const ready = applications.next(name, (app) => isReadyAt(app, generation));
    await Promise.all([cause(), changed]);
    let deployment: Deployment | undefined;
    // Like the real controller, this does not wait for the operator between two statuses.
    for (const counts of ROLLOUTS[generation - 1] ?? []) {
      const status = statusOf(generation, counts);
      deployment = await client.patch(Deployment, name, { status }, { subresource: "status" });
    }
    check(await ready, deployment as Deployment);
  }

  return async (index) => {
    const name = nameAt(index);
    await rollOut(name, 1, () => client.create(Application, applicationAt(index)));
    await rollOut(name, 2, () => client.patch(Application, name, { spec: { image: NEW_IMAGE } }));
    await Promise.all([applications.next(name, (_, type) => type === "DELETED"), client.delete(Application, name)]);
    await Promise.all([client.delete(Deployment, name), client.delete(Service, name)]);
  };
}

function isReadyAt(app: Application, generation: number): boolean {
  const ready = conditionOf(app, "Ready");
  return ready?.status === "True" && ready.observedGeneration === generation;
}

function statusOf(observedGeneration: number, [replicas, updatedReplicas, available]: readonly number[]): object {
  const isComplete = replicas === 2 && updatedReplicas === 2 && available === 2;
  const times = { lastTransitionTime: "2026-01-01T00:00:00Z", lastUpdateTime: "2026-01-01T00:00:00Z" };
  const condition = (type: string, holds: boolean, reason: string): object => ({
    type,
    status: holds ? "True" : "False",
    reason,
    message: `The Deployment's state is ${reason}.`,
    ...times,
  });
  return {
    observedGeneration,
    replicas,
    updatedReplicas,
    readyReplicas: available,
    availableReplicas: available,
    unavailableReplicas: (replicas ?? 0) - (available ?? 0),
    conditions: [
      condition("Available", available === 2, `MinimumReplicas${available === 2 ? "Available" : "Unavailable"}`),
      condition("Progressing", true, isComplete ? "NewReplicaSetAvailable" : "ReplicaSetUpdated"),
    ],
  };
}
