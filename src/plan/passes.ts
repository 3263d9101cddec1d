// Runs the chosen resources, and then again those that have more to do, until all are at rest.
import { setImmediate } from "node:timers/promises";
import { Semaphore } from "../base/semaphore.ts";
import type { ControllerDefinition } from "../controller/define-controller.ts";
import type { ReconcileLoop } from "../controller/loop/reconcile-loop.ts";
import type { Outcome } from "../controller/outcome.ts";
import { isPausedFor } from "../controller/pause/marks.ts";
import { type Kind, resourceName } from "../object/kind.ts";
import { type KubeObject, keyOf } from "../object/metadata.ts";
import { parseObject } from "../resource/parse.ts";
import { isResource } from "../resource/resource.ts";
import { finishRollouts } from "./cluster/rollouts.ts";
import { noteProblems, type Stage } from "./stage.ts";
import { Step, Trail } from "./trail.ts";

export const MOST_PASSES = 12;
/** A run that asks for another later than this is no step of the upgrade. */
const SOON_MS = 600_000;

/** One resource, and how its controllers' runs went. */
export interface Subject {
  readonly id: string;
  /** As the plan first saw it. */
  readonly resource: KubeObject;
  readonly trail: Trail;
  isPaused: boolean;
  readonly lastRuns: Map<ReconcileLoop, LastRun>;
}

interface LastRun {
  readonly step: Step;
  /** Undefined if it was cut short, or the resource is gone. */
  readonly outcome: Outcome | undefined;
  /** It would run again. After the last pass, that means that the resource has not come to rest. */
  goesOn: boolean;
}

export interface PassOptions {
  readonly isChosen: (kind: Kind, resource: KubeObject) => boolean;
  readonly concurrency: number;
  readonly onProgress?: (done: number, total: number) => void;
}

export function subjectId(kind: Kind, { metadata }: KubeObject): string {
  return `${resourceName(kind)} ${keyOf(metadata)}`;
}

export async function runPasses(stage: Stage, { isChosen, concurrency, onProgress }: PassOptions): Promise<Subject[]> {
  const subjects = new Map<string, Subject>();
  const dueIn = (definition: ControllerDefinition, loop: ReconcileLoop): [Subject, KubeObject][] =>
    loop.resources().flatMap((resource): [Subject, KubeObject][] => {
      const id = subjectId(definition.kind, resource);
      // A resource that another's run has written is a part of that one's upgrade.
      const isWritten = stage.home.overlay.changed(definition.kind, resource.metadata) !== undefined;
      if (!subjects.has(id) && !isWritten && !isChosen(definition.kind, resource)) return [];
      const subject = subjects.get(id) ?? { id, resource, trail: new Trail(), isPaused: false, lastRuns: new Map() };
      subject.isPaused ||= isPausedFor(definition, resource);
      subjects.set(id, subject);
      const last: LastRun | undefined = subject.lastRuns.get(loop);
      if (last) last.goesOn = !last.step.cut && (last.goesOn || loop.causesFor(keyOf(resource.metadata)).length > 0);
      return !last || last.goesOn ? [[subject, resource]] : [];
    });

  let [done, total] = [0, 0];
  for (let pass = 1; ; pass++) {
    const runs = stage.controllers.flatMap(({ definition, loop }) => {
      const turns = new Semaphore(definition.concurrency ?? concurrency);
      return dueIn(definition, loop).map(
        ([subject, resource]) =>
          (): Promise<void> =>
            turns.run(async () => {
              subject.lastRuns.set(loop, await runOnce(definition, loop, subject.trail, resource));
              onProgress?.(++done, total);
            }),
      );
    });
    if (runs.length === 0 || pass > MOST_PASSES) return [...subjects.values()];
    total += runs.length;
    await Promise.all(runs.map((run) => run()));
    for (const cluster of stage.clusters) await finishRollouts(cluster);
    // The caches take in the changes, and calls that the code did not await get as far as the guard.
    await setImmediate();
  }
}

async function runOnce(
  { kind }: ControllerDefinition,
  loop: ReconcileLoop,
  trail: Trail,
  resource: KubeObject,
): Promise<LastRun> {
  const step = new Step(trail);
  const running = step.run(() => {
    if (isResource(kind)) noteProblems(parseObject(kind, resource).problems);
    return loop.runOnce(keyOf(resource.metadata));
  });
  // The code may go on trying a refused call until its time is up.
  const result = await Promise.race([running, step.whenCut]);
  await Promise.allSettled(step.writes);
  if (!result || step.cut) return { step, outcome: undefined, goesOn: false };
  const { outcome, nextRunInMs = Number.POSITIVE_INFINITY } = result;
  const isGone = resource.metadata.deletionTimestamp !== undefined && outcome.type === "done";
  const continues = step.hasChangedObjects || (step.stirred.size > 0 && nextRunInMs < SOON_MS);
  return { step, outcome, goesOn: outcome.type === "conflict" || (continues && !isGone) };
}
