// What an operator's code would do to the resources of a cluster, found without changing anything.
//
// Guarantees:
// 1. Every write that reaches a cluster is a dry run (see `cluster/dry-run-backend.ts`). Events and status are not even that.
// 2. A resource is unchanged only if all of its runs came to their end with true answers, and changed no object.
// 3. No value of a Secret that the plan can read is in the result.
//
// Assumptions:
// - `installGuard` was called before the operator's modules were loaded.
// - Every rollout succeeds (see `cluster/rollouts.ts`), and nothing else changes meanwhile.
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../base/errors.ts";
import { Semaphore } from "../base/semaphore.ts";
import { abortScope } from "../base/signals.ts";
import { Client, listPages } from "../client/client.ts";
import { hasCode } from "../client/errors.ts";
import { Secret } from "../kinds/core.ts";
import type { Change } from "../manifests/compare/change.ts";
import { resourceName } from "../object/kind.ts";
import type { KubeObject } from "../object/metadata.ts";
import { hooksOf } from "../webhook/admission/hooks.ts";
import { DryRunBackend } from "./cluster/dry-run-backend.ts";
import { ownAdviceRemoved } from "./cluster/planned-cluster.ts";
import { readCrds } from "./crds.ts";
import { MOST_PASSES, type PassOptions, runPasses, type Subject, subjectId } from "./passes.ts";
import { Secrets } from "./report/secrets.ts";
import { type Findings, findingsOn, type ResourcePlan, resultOf, type Summary, summaryOf } from "./report/verdict.ts";
import { type Stage, type StageOptions, setStage } from "./stage.ts";
import { loading, Step, Trail } from "./trail.ts";

export type PlanOptions = Omit<StageOptions, "upgrade" | "secrets" | "signal"> & Omit<PassOptions, "concurrency">;

export interface Plan {
  readonly crds: readonly Change[];
  /** What the code does before any reconcile. */
  readonly setup: Findings;
  readonly resources: readonly ResourcePlan[];
  /** The tasks and sources, which a plan does not start. */
  readonly notRun: readonly string[];
  readonly summary: Summary;
}

/** No resource could be planned. What is known of the CRDs is often the reason. */
export class PlanFailure extends Error {
  readonly crds: readonly Change[];

  constructor(message: string, crds: readonly Change[]) {
    super(message);
    this.crds = crds;
  }
}

const SECRET_LISTS_AT_ONCE = 8;

export async function planOperator(options: PlanOptions): Promise<Plan> {
  const { signal, abort } = abortScope();
  const secrets = new Secrets();
  const backend = new DryRunBackend(options.config, options.operator.name);
  let crds: readonly Change[] = [];
  try {
    const installed = await readCrds(new Client(backend), options.operator);
    crds = installed.changes;
    return { crds, ...(await planResources({ ...options, upgrade: installed.upgrade(), secrets, signal })) };
  } catch (error) {
    throw new PlanFailure(secrets.inMessage(ownAdviceRemoved(messageOf(error))), crds);
  } finally {
    abort();
    backend.close();
  }
}

async function planResources(options: PlanOptions & StageOptions): Promise<Omit<Plan, "crds">> {
  const { operator, secrets, flags } = options;
  const stage = await setStage(options);
  const passes = { ...options, concurrency: flags.maxConcurrentReconciles };
  const subjects = await runPasses(stage, passes);
  const generated = await settleDoubts(subjects, async (ids) =>
    runPasses(await setStage(options), { ...passes, isChosen: (kind, resource) => ids.has(subjectId(kind, resource)) }),
  );
  const trails = [stage.setup, ...subjects.map(({ trail }) => trail)];
  await new Step(new Trail()).run(() => learnNearbySecrets(stage, trails));
  for (const { resource } of subjects) secrets.reveal(resource.metadata.name);

  const before = [
    ...[...loading.trail.unknowns].map((why) => `When the operator's modules were loaded: ${why}`),
    ...[...stage.setup.unknowns].map((why) => `In the operator's setup: ${why}`),
  ];
  stage.setup.unknowns.clear();
  for (const { unknowns } of trails) for (const why of before) unknowns.add(why);

  const lens = { secrets, generated, admitted: new Set(hooksOf(operator).map(({ kind }) => resourceName(kind))) };
  const resources = subjects
    .sort((a, b) => (a.id < b.id ? -1 : 1))
    .map(({ resource, trail, lastRuns, isPaused }): ResourcePlan => {
      const { name, namespace, deletionTimestamp } = resource.metadata;
      const outcomes = [...lastRuns.values()].flatMap(({ outcome }) => outcome ?? []);
      const findings = findingsOn(trail, resource, outcomes, lens);
      const state = { paused: isPaused, deleting: deletionTimestamp !== undefined };
      return { kind: resource.kind, namespace, name, result: resultOf(findings), ...state, ...findings };
    });
  const setup = findingsOn(stage.setup, undefined, [], lens);
  const sources = operator.controllers.filter(({ source }) => source).map(({ name }) => `the source of ${name}`);
  const notRun = [...stage.tasks.map((name) => `the task ${name}`), ...sources];
  return { setup, resources, notRun, summary: summaryOf(resources, setup) };
}

/**
 * Two doubts are settled by planning some resources again from the start, with a new `setup`:
 * - A resource that never comes to rest may only be writing random values. Those come out otherwise the second time.
 * - The code may have kept the failure of one resource's outside call for the others. Then one of those makes the call.
 *
 * Returns the fields that are random, by object and path, with their second values.
 */
async function settleDoubts(
  subjects: readonly Subject[],
  replay: (ids: ReadonlySet<string>) => Promise<Subject[]>,
): Promise<Map<string, unknown>> {
  const lastChanges = (subject: Subject | undefined): Map<string, unknown> =>
    new Map([...(subject?.lastRuns.values() ?? [])].flatMap(({ goesOn, step }) => (goesOn ? [...step.stirred] : [])));
  const hasCalledOutside = ({ trail }: Subject): boolean => trail.hasCalledOutside;
  const whole = subjects.filter(({ trail }) => trail.unknowns.size === 0);
  const doubted = subjects.some(hasCalledOutside) ? whole : whole.filter((each) => lastChanges(each).size > 0);
  const again = doubted.length > 0 ? await replay(new Set(doubted.map(({ id }) => id))).catch(() => undefined) : [];
  const twins = new Map(again?.map((twin) => [twin.id, twin]));
  // A `setup` that cannot run twice leaves both doubts standing.
  const sharesCalls = (again ?? subjects).some(hasCalledOutside);
  const generated = new Map<string, unknown>();
  for (const subject of whole) {
    const { unknowns } = subject.trail;
    if (sharesCalls) unknowns.add("It may rely on an outside call that was refused to another resource.");
    const others = lastChanges(twins.get(subject.id));
    const restless = `It has not come to rest after ${MOST_PASSES} passes.`;
    for (const [field, value] of lastChanges(subject)) {
      if (others.has(field) && !isDeepStrictEqual(others.get(field), value)) generated.set(field, others.get(field));
      else unknowns.add(restless);
    }
    // Another resource that does not rest keeps waking it, or has only just made it.
    const isWoken = [...subject.lastRuns.values()].some(({ goesOn, step }) => goesOn && step.writes.length === 0);
    if (isWoken || subject.lastRuns.size === 0) unknowns.add(restless);
  }
  return generated;
}

/** The old version may have copied a value out of a Secret that the new one does not read. */
async function learnNearbySecrets({ clusters }: Stage, trails: readonly Trail[]): Promise<void> {
  const spots = trails.flatMap(({ touches, refusals }) => [...touches.keys(), ...refusals.keys()]);
  const turns = new Semaphore(SECRET_LISTS_AT_ONCE);
  const lists = clusters.flatMap((cluster) => {
    const namespaces = spots.flatMap((spot) => (spot.cluster === cluster.overlay.cluster && spot.key.namespace) || []);
    return [...new Set(namespaces)].map((namespace) =>
      turns.run(async () => {
        // Helm's records of its releases are large, and nothing is copied from them.
        const query = { fieldSelector: "type!=helm.sh/release.v1" };
        const keep = (): KubeObject | undefined => undefined;
        const backend = { send: cluster.stored.list.bind(cluster.stored), watch: cluster.watch.bind(cluster) };
        try {
          for await (const _page of listPages(backend, { verb: "list", kind: Secret, namespace, query, keep }));
        } catch (error) {
          if (!hasCode(error, 403)) throw error;
        }
      }),
    );
  });
  await Promise.all(lists);
}
