import { setTimeout as sleep } from "node:timers/promises";
import { eventually } from "../../testing/eventually.ts";
import type { ProxiedRequest } from "../../testing/fault-proxy/requests.ts";
import type { Manifest } from "../inputs/samples.ts";
import { labelOf } from "../state/snapshot.ts";
import { progressOf } from "../state/workloads.ts";
import { type Scenario, scenario } from "../trial/scenario.ts";
import type { Stage, Subject } from "../trial/subject.ts";
import type { Trial } from "../trial/trial.ts";
import { lagging } from "./lag.ts";

const LAG_MS = 300;
const PATIENCE_MS = 15_000;

interface Watches {
  readonly name: string;
  readonly words: string;
  is(request: ProxiedRequest): boolean;
}

export function events(subject: Subject): Scenario[] {
  const { plural, kind } = subject.sample.kind;
  const own: Watches = { name: "own", words: `${kind} events`, is: ({ resource }) => resource === plural };
  const others: Watches = { name: "others", words: `all but ${kind} events`, is: (request) => !own.is(request) };
  const staged = subject.stages.flatMap((stage) =>
    [own, others].flatMap((watches) => [
      scenario("events", subject, `${stage}/late:${watches.name}`, (trial) => late(subject, trial, stage, watches)),
      scenario("events", subject, `${stage}/lost:${watches.name}`, (trial) => lost(subject, trial, stage, watches)),
    ]),
  );
  if (inputsOf(subject).length > 0)
    staged.push(scenario("events", subject, "create/late:inputs", (trial) => lateInputs(subject, trial, others)));
  staged.push(...lagging(subject));
  // With a finalizer, no deletion can pass unseen.
  if (subject.endOf("create").resource?.metadata.finalizers?.length) return staged;
  return [...staged, scenario("events", subject, "replaced-unseen", (trial) => replacedUnseen(subject, trial))];
}

async function late(subject: Subject, trial: Trial, stage: Stage, watches: Watches): Promise<void> {
  await subject.leadUpTo(trial, stage);
  trial.note(`From now on, deliver ${watches.words} ${LAG_MS} ms late.`);
  trial.during(trial.lane.proxy.delayEvents(watches.is, LAG_MS));
  await subject.act(trial, stage);
  await sleep(LAG_MS);
  await trial.expect(subject.endOf(stage), "With late events", LAG_MS);
}

async function lost(subject: Subject, trial: Trial, stage: Stage, watches: Watches): Promise<void> {
  await subject.leadUpTo(trial, stage);
  trial.note(`Hold back ${watches.words}.`);
  const held = trial.during(trial.lane.proxy.holdEvents(watches.is));
  const began = performance.now();
  await subject.act(trial, stage);
  if (watches.name === "others" && stage !== "delete") await untilRolledOut(trial, began);
  await trial.linger();
  await relist(trial, watches.is, () => held.remove());
  await trial.expect(subject.endOf(stage), "After missed events");
}

/** So that every step of a rollout is among the events that are lost. It may need the operator, and so never end. */
async function untilRolledOut(trial: Trial, began: number): Promise<void> {
  const { lane } = trial;
  const hasEnded = async (): Promise<boolean> =>
    lane.hasRunSince(began) && progressOf((await trial.look()).children, lane.pods()) !== "moving";
  await eventually(hasEnded, { timeout: PATIENCE_MS, interval: 100 }).catch(() => {});
}

function inputsOf({ sample }: Subject): Manifest[] {
  return sample.supports.filter(({ kind }) => kind === "ConfigMap" || kind === "Secret");
}

/** As after one `kubectl apply` of them all: the operator hears of the resource before what it refers to. */
async function lateInputs(subject: Subject, trial: Trial, watches: Watches): Promise<void> {
  const { lane, testbed } = trial;
  const inputs = inputsOf(subject);
  // A new process, whose cache has surely never held them.
  await lane.kill();
  for (const input of inputs) await lane.client.delete(await testbed.kindOf(input), input);
  await lane.start();
  trial.note(`Hold back ${watches.words}, and create ${inputs.map(labelOf).join(", ")}.`);
  const held = trial.during(lane.proxy.holdEvents(watches.is));
  for (const input of inputs) await lane.client.apply(await testbed.kindOf(input), input);
  const began = performance.now();
  await trial.create();
  await eventually(() => lane.hasRunSince(began), { timeout: PATIENCE_MS }).catch(() => {});
  trial.note("Deliver the events.");
  held.remove();
  await trial.expect(subject.endOf("create"), "With late events");
}

async function replacedUnseen(subject: Subject, trial: Trial): Promise<void> {
  await subject.leadUpTo(trial, "delete");
  trial.note("Hold back all events.");
  const held = trial.during(trial.lane.proxy.holdEvents());
  await trial.delete();
  // A Pod stays until its node has stopped it.
  const { kind, manifest } = subject.sample;
  await eventually(async () => !(await trial.lane.client.get(kind, manifest)), { timeout: trial.pace.limitMs });
  await trial.create();
  await trial.linger();
  await relist(
    trial,
    () => true,
    () => held.remove(),
  );
  await trial.expect(subject.endOf("create"), "After it was replaced unseen");
}

async function relist(trial: Trial, match: Watches["is"], release: () => void): Promise<void> {
  const { proxy } = trial.lane;
  trial.note("End those watches with 410 Gone, so that the events are lost and the operator lists again.");
  const first = proxy.requests.length;
  const ended = proxy.expireWatches(match);
  release();
  const reopened = (): number => proxy.requests.slice(first).filter(({ verb }) => verb === "watch").length;
  // A watch of one object may be needed no more.
  await trial.pause(() => reopened() >= ended);
}
