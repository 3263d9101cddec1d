// The checks `crash` and `errors`, which strike each request of the undisturbed run in turn.
import { OWNER_LABEL } from "../../controller/children/ownership.ts";
import type { ProxiedRequest } from "../../testing/fault-proxy/requests.ts";
import { isStoring, nameOfRequest } from "../cluster/traffic.ts";
import { Skip } from "../report/verdict.ts";
import { type Scenario, scenario } from "../trial/scenario.ts";
import type { Stage, Subject } from "../trial/subject.ts";
import type { Trial } from "../trial/trial.ts";

const NOT_REACHED = "This time the operator did without that request.";

type When = "before" | "after";

/** The `nth` request of its name within a stage. */
interface Target {
  readonly stage: Stage;
  readonly name: string;
  readonly nth: number;
  readonly isWrite: boolean;
  is(request: ProxiedRequest): boolean;
}

export function crash(subject: Subject): Scenario[] {
  // Within Kubernetes, dying before one write is the same as dying after the last. Outside calls lie between them.
  const moments: When[] = subject.testbed.options.outside ? ["after", "before"] : ["after"];
  return targetsOf(subject)
    .filter(({ isWrite }) => isWrite)
    .flatMap((target) =>
      moments.map((when) =>
        scenario("crash", subject, nameOf(target, when), (trial) => kill(subject, trial, target, when)),
      ),
    );
}

export function errors(subject: Subject): Scenario[] {
  return targetsOf(subject).flatMap((target) =>
    (target.isWrite ? (["before", "after"] as const) : (["before"] as const)).map((when) =>
      scenario("errors", subject, nameOf(target, when), (trial) => fail(subject, trial, target, when)),
    ),
  );
}

async function kill(subject: Subject, trial: Trial, target: Target, when: When): Promise<void> {
  const { lane } = trial;
  const expected = subject.endOf(target.stage);
  await subject.leadUpTo(trial, target.stage);
  let killing: Promise<void> | undefined;
  const strike = (): Promise<void> => {
    killing = lane.kill();
    return killing;
  };
  const isStruck = matcherFor(target);
  const struck = new Set<ProxiedRequest>();
  const note = (request: ProxiedRequest): boolean => isStruck(request) && Boolean(struck.add(request));
  trial.during(lane.proxy.intercept(note, strike, { when, times: 1 }));
  // The proxy may not have seen the connection close yet, and would forward the request.
  if (when === "before") trial.during(lane.proxy.drop((request) => struck.has(request)));
  await subject.act(trial, target.stage);
  await trial.pause((snapshot) => killing !== undefined || trial.matches(expected, snapshot));
  if (!killing) throw new Skip(NOT_REACHED);
  await killing;
  trial.note(`Kill the operator just ${when} its ${wordsFor(target)} takes effect, and start it again.`);
  await lane.start();
  await trial.expect(expected, "After a crash");
}

async function fail(subject: Subject, trial: Trial, target: Target, when: When): Promise<void> {
  await subject.leadUpTo(trial, target.stage);
  const fault = trial.during(trial.lane.proxy.reply(matcherFor(target), { code: 500 }, { when, times: 1 }));
  await subject.act(trial, target.stage);
  trial.note(`Answer the operator's ${wordsFor(target)} with an error, ${when} it takes effect.`);
  const snapshot = await trial.rest((each) => trial.matches(subject.endOf(target.stage), each));
  if (fault.hits === 0) throw new Skip(NOT_REACHED);
  trial.assertLike(subject.endOf(target.stage), snapshot, "After one failed request");
}

/** The requests that every undisturbed run made; for a replay, those that any made. */
function targetsOf(subject: Subject): Target[] {
  return subject.stages.flatMap((stage) => {
    const runs = subject.lives.map((life) =>
      (life[stage]?.requests ?? []).filter((request) => isStoring(request) || isRead(request)),
    );
    // A name that differs between runs is left out.
    const isFixed = (name?: string): boolean => runs.every((run) => run.some((request) => request.name === name));
    const nameFor = (request: ProxiedRequest): string =>
      nameOfRequest({
        ...request,
        name: isFixed(request.name) && request.resource !== "events" ? request.name : undefined,
      });
    const examples = new Map(runs.flat().map((request) => [nameFor(request), request]));
    return [...examples].flatMap(([name, example]) => {
      const is = (request: ProxiedRequest): boolean => nameFor(request) === name;
      const counts = runs.map((run) => run.filter(is).length);
      const length = subject.testbed.options.replay ? 2 * Math.max(...counts) : Math.min(...counts);
      return Array.from({ length }, (_, index) => ({ stage, name, nth: index + 1, isWrite: isStoring(example), is }));
    });
  });
}

/** Not discovery, leader election, a cache's list or the search for a predecessor's children: no stage causes those. */
function isRead({ verb, resource, subresource, query }: ProxiedRequest): boolean {
  if (resource === "" || resource === "leases" || query.resourceVersion === "0") return false;
  if (verb !== "list") return verb === "get" && !subresource;
  return !query.fieldSelector?.startsWith("metadata.name=") && query.labelSelector !== `!${OWNER_LABEL}`;
}

function matcherFor({ is, nth }: Target): (request: ProxiedRequest) => boolean {
  let seen = 0;
  return (request) => is(request) && ++seen === nth;
}

function nameOf({ stage, name, nth }: Target, when: When): string {
  return `${stage}/${when}:${name.replace(/[ /]/g, ":")}:${nth}`;
}

function wordsFor({ name, nth }: Target): string {
  return `request "${name}"${nth > 1 ? ` (number ${nth})` : ""}`;
}
