import { isDeepStrictEqual } from "node:util";
import { hasCode } from "../../client/errors.ts";
import { ReplicaSet } from "../../kinds/apps.ts";
import { PersistentVolumeClaim } from "../../kinds/core.ts";
import type { KubeObject } from "../../object/metadata.ts";
import { eventually } from "../../testing/eventually.ts";
import type { Manifest, Sample } from "../inputs/samples.ts";
import { Violation } from "../report/verdict.ts";
import { isGone, type Snapshot } from "../state/snapshot.ts";
import { type Setting, Trial } from "./trial.ts";

/** Plays the script in a free lane, and tidies the lane for the next. */
export async function runTrial<T>(setting: Setting, script: (trial: Trial) => Promise<T>): Promise<T> {
  const { testbed, sample, isPatient, isFresh = isPatient } = setting;
  let outcome: Promise<T> | undefined;
  await testbed.inLane(isFresh, async (lane) => {
    const trial = new Trial(setting, lane);
    outcome = trial.run(script);
    const failure = await outcome.then(
      () => undefined,
      (error) => error,
    );
    return tidy(trial, sample, failure instanceof Violation);
  });
  return outcome as Promise<T>;
}

/** Removes what a trial left, by way of the operator if it can. Returns whether the lane is as good as new. */
async function tidy(trial: Trial, sample: Sample, wentWrong: boolean): Promise<boolean> {
  const { lane, testbed, pace, blank } = trial;
  const until = (check: (snapshot: Snapshot) => boolean | Promise<boolean>): Promise<boolean> =>
    eventually(async () => check(trial.glance()), { timeout: 5 * pace.doubtMs, interval: 25 }).catch(() => false);
  const remove = async (object: Manifest | KubeObject): Promise<unknown> =>
    lane.client.delete(await testbed.kindOf(object), object).catch((error) => {
      // Its CRD was a child too, and has taken it along.
      if (!hasCode(error, 404)) throw error;
    });
  const has = (name: string): boolean => testbed.kinds.some(({ kind }) => kind === name);

  await remove(sample.manifest);
  if (lane.isRunning) await until((snapshot) => isGone(snapshot) || (wentWrong && !snapshot.resource));
  for (const support of sample.supports.toReversed()) await remove(support);
  await until(({ others }) => others.length === 0);
  const isReusable =
    !wentWrong && !testbed.hasRealNodes && lane.isRunning && (await until(() => lane.pods().length === 0));

  const snapshot = await trial.look();
  const left = [snapshot.resource ?? [], snapshot.children, snapshot.others].flat();
  if (left.length > 0) await lane.kill();
  for (const object of left) {
    // Kubernetes' own are left, since it acts on them.
    const finalizers = object.metadata.finalizers?.filter((name) => name.includes("kubernetes.io/")) ?? [];
    await lane.client.patch(await testbed.kindOf(object), object, { metadata: { finalizers } }).catch((error) => {
      if (!hasCode(error, 404, 422)) throw error;
    });
    await remove(object);
  }
  // The next scenario will want the same names there. A Namespace takes seconds to go.
  const shared = left.filter(({ metadata }) => metadata.namespace !== lane.namespace);
  const isThere = async (object: KubeObject): Promise<boolean> =>
    (await lane.client.get(await testbed.kindOf(object), object).catch(() => undefined)) !== undefined;
  for (const object of shared)
    await eventually(async () => !(await isThere(object)), { timeout: pace.kubernetesMs }).catch(() => {});
  if (!isReusable || left.length > 0 || !isDeepStrictEqual(snapshot.outside, blank?.outside)) return false;
  for (const claim of snapshot.claims) await remove(claim);
  const hasNoClaims = async (): Promise<boolean> => (await lane.client.list(PersistentVolumeClaim)).length === 0;
  if (has("StatefulSet") && !(await until(hasNoClaims))) return false;
  return !has("Deployment") || until(async () => (await lane.client.list(ReplicaSet)).length === 0);
}
