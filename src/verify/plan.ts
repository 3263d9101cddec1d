import { UsageError } from "../base/errors.ts";
import { deletion } from "./checks/deletion.ts";
import { drift } from "./checks/drift.ts";
import { effect } from "./checks/effect.ts";
import { events } from "./checks/events.ts";
import { history } from "./checks/history.ts";
import { honesty } from "./checks/honesty.ts";
import { inputs } from "./checks/inputs.ts";
import { names } from "./checks/names.ts";
import { neighbours } from "./checks/neighbours.ts";
import { recovery } from "./checks/recovery.ts";
import { crash, errors } from "./checks/requests.ts";
import { restore } from "./checks/restore.ts";
import { secrets } from "./checks/secrets.ts";
import { settles } from "./checks/settles.ts";
import { specs } from "./checks/specs.ts";
import { Transitions } from "./checks/transitions.ts";
import { shuffled } from "./inputs/random.ts";
import { CHECKS, type CheckName, type VerifyOptions } from "./options.ts";
import type { Scenario } from "./trial/scenario.ts";
import type { Subject } from "./trial/subject.ts";

const PLANNERS: Record<CheckName, (subject: Subject, transitions: Transitions) => Scenario[]> = {
  settles,
  crash,
  errors,
  events,
  drift,
  history,
  effect,
  honesty,
  deletion,
  specs,
  names,
  neighbours,
  inputs,
  secrets,
  recovery,
  restore,
};

/** In rounds, each with one scenario of every check, so that a short run samples them all. */
export function plan(
  subjects: readonly Subject[],
  seed: number,
  { checks = CHECKS, replay }: VerifyOptions,
): Scenario[][] {
  const planned = subjects.map((subject) => ({ subject, transitions: new Transitions(subject) }));
  const scenariosOf = (check: CheckName): Scenario[] =>
    planned.flatMap(({ subject, transitions }) => PLANNERS[check](subject, transitions));
  if (replay) {
    const chosen = CHECKS.flatMap(scenariosOf).filter(({ id }) => id === replay);
    if (chosen.length > 0) return [chosen];
    throw new UsageError(`There is no scenario ${replay} under seed ${seed}. Copy the whole command from the finding.`);
  }
  const queues = CHECKS.filter((check) => checks.includes(check)).map((check) =>
    shuffled(seed, scenariosOf(check), ({ id }) => id),
  );
  const runnable = queues.map((queue) => queue.filter(({ skipped }) => !skipped));
  const length = Math.max(1, ...runnable.map((queue) => queue.length));
  const rounds = Array.from({ length }, (_, round) => runnable.flatMap((queue) => queue[round] ?? []));
  rounds[0]?.push(...queues.flat().filter(({ skipped }) => skipped));
  return rounds;
}
