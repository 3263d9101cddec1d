import { valueAt } from "../../base/json.ts";
import type { KubeObject } from "../../object/metadata.ts";
import type { ProxiedRequest } from "../../testing/fault-proxy/requests.ts";
import { isStoring } from "../cluster/traffic.ts";
import type { Manifest } from "../inputs/samples.ts";
import { Skip, Violation } from "../report/verdict.ts";
import { formatDiff } from "../state/compare.ts";
import { labelOf } from "../state/snapshot.ts";
import { imagesOf, isRolledOut, isWorkload } from "../state/workloads.ts";
import { lackOf } from "../trial/needs.ts";
import { type Scenario, scenario, skipped } from "../trial/scenario.ts";
import type { Subject } from "../trial/subject.ts";
import type { Trial } from "../trial/trial.ts";
import { type Child, childrenOf, isReplaceable } from "./drift.ts";
import type { Transitions } from "./transitions.ts";
import { failingUpgrade } from "./upgrade.ts";

export function honesty(subject: Subject, transitions: Transitions): Scenario[] {
  const lack = lackOf(subject, "readiness", "children");
  if (lack) return [skipped("honesty", subject, "all", lack)];
  const each = (name: string, child: Child, script: typeof neverMade): Scenario =>
    scenario("honesty", subject, `${name}:${child.name}`, (trial) => script(subject, trial, child));
  const perChild = childrenOf(subject, "honesty").flatMap((child) => {
    const scenarios = [each("never-made", child, neverMade)];
    if (isReplaceable(child)) scenarios.push(each("lost", child, lost));
    if (!isWorkload(child.example) || valueAt(child.example, ["spec", "replicas"]) === 0) return scenarios;
    const noNode = lackOf(subject, "simulatedNode");
    if (noNode) return [...scenarios, skipped("honesty", subject, `pods:${child.name}`, noNode)];
    scenarios.push(each("pods-never-start", child, neverStarts));
    return child.example.kind === "Job" ? scenarios : [...scenarios, each("pods-crash", child, crashes)];
  });
  const upgrade = (trial: Trial, next: Manifest): Promise<void> => upgrades(subject, trial, next);
  return [...perChild, ...failingUpgrade("honesty", subject, transitions, upgrade)];
}

async function neverMade(subject: Subject, trial: Trial, child: Child): Promise<void> {
  const refusal = await refuse(trial, child.example);
  const wasReady = watchReady(subject, trial);
  await trial.create();
  const snapshot = await trial.untilNotReady();
  if (refusal.hits === 0) throw new Skip("The operator did not ask for this child.");
  if (wasReady() || trial.readiness.isReady(snapshot.resource)) throw dishonest(subject, child, "is missing");
}

async function lost(subject: Subject, trial: Trial, child: Child): Promise<void> {
  const object = child.in(await subject.leadUpTo(trial, "change"));
  await refuse(trial, object);
  trial.note(`Delete ${labelOf(object)}.`);
  await trial.lane.client.delete(await trial.testbed.kindOf(object), object);
  if (trial.readiness.isReady((await trial.untilNotReady()).resource)) throw dishonest(subject, child, "is missing");
}

async function neverStarts(subject: Subject, trial: Trial, child: Child): Promise<void> {
  await failPods(trial, child.example, "ImagePullBackOff");
  const wasReady = watchReady(subject, trial);
  await trial.create();
  const snapshot = await trial.untilNotReady();
  if (wasReady() || trial.readiness.isReady(snapshot.resource)) throw dishonest(subject, child, "has no pod that runs");
}

async function crashes(subject: Subject, trial: Trial, child: Child): Promise<void> {
  await subject.leadUpTo(trial, "change");
  await failPods(trial, child.example, "CrashLoopBackOff");
  const snapshot = await trial.untilNotReady();
  if (isRolledOut(child.in(snapshot))) throw new Skip("Its pods did not fail.");
  if (trial.readiness.isReady(snapshot.resource)) throw dishonest(subject, child, "has no pod that runs");
}

async function upgrades(subject: Subject, trial: Trial, next: Manifest): Promise<void> {
  const { readiness } = trial;
  if (!readiness.read(subject.endOf("create").resource)?.path.includes("[Ready]"))
    throw new Skip("Only a Ready condition is held to the new pods. Other signs may rightly speak of the old ones.");
  await trial.change(next);
  // Without a generation, Ready may still speak of the old spec.
  const isReadyAnew = (resource?: KubeObject): boolean =>
    readiness.isReady(resource) && readiness.read(resource)?.generation !== undefined;
  const wasReady = watchReady(subject, trial, isReadyAnew);
  const { resource, children } = await trial.untilNotReady();
  const example = children.find((child) => isWorkload(child) && !isRolledOut(child));
  if (!example) throw new Skip("No new pod failed.");
  if (wasReady() || readiness.isReady(resource)) throw dishonest(subject, { example }, "cannot start its new pods");
}

/** As a quota would. A generated name is not known beforehand, so then the whole kind is refused. */
export async function refuse(trial: Trial, child: KubeObject): Promise<{ readonly hits: number }> {
  const { plural } = await trial.testbed.kindOf(child);
  const { name, generateName } = child.metadata;
  const makes = (request: ProxiedRequest): boolean => {
    const asked = request.name ?? valueAt(request.body, ["metadata", "name"]);
    const isNamed = generateName ? String(asked ?? generateName).startsWith(generateName) : asked === name;
    return isStoring(request) && request.verb !== "delete" && request.resource === plural && isNamed;
  };
  trial.note(`From now on, refuse to create ${labelOf(child)}.`);
  return trial.during(trial.lane.proxy.reply(makes, { code: 403 }));
}

async function failPods(
  trial: Trial,
  workload: KubeObject,
  reason: "ImagePullBackOff" | "CrashLoopBackOff",
): Promise<void> {
  trial.note(`From now on, put the pods of ${labelOf(workload)} in ${reason}.`);
  await trial.failImages(imagesOf(workload), reason);
}

/** Looks after each write of the status, before the operator can write it again. */
function watchReady(
  { sample }: Subject,
  trial: Trial,
  isReady = (resource?: KubeObject): boolean => trial.readiness.isReady(resource),
): () => boolean {
  const { client, proxy } = trial.lane;
  let wasReady = false;
  const look = async (): Promise<void> => {
    if (isReady(await client.get(sample.kind, sample.manifest))) wasReady = true;
  };
  const isOwn = (request: ProxiedRequest): boolean => isStoring(request) && request.resource === sample.kind.plural;
  trial.during(proxy.intercept(isOwn, look, { when: "after" }));
  return () => wasReady;
}

function dishonest(
  { sample, readiness, life }: Subject,
  { example }: Pick<Child, "example">,
  trouble: string,
): Violation {
  const { path, value } = readiness.read(life.create.snapshot.resource) ?? {};
  const expected = value === "True" ? '"False"' : undefined;
  const diff = formatDiff([{ object: labelOf(sample.manifest), path, expected, found: JSON.stringify(value) }]);
  const summary = `${labelOf(sample.manifest)} is Ready while ${labelOf(example)} ${trouble}.`;
  return new Violation(summary, { diff, signature: `${example.kind} ${trouble}` });
}
