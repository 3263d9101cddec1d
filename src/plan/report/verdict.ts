// What a plan says of one resource, and of all of them.
import type { Outcome } from "../../controller/outcome.ts";
import type { WithStatus } from "../../controller/status/draft.ts";
import { conditionOf } from "../../object/conditions.ts";
import { resourceName } from "../../object/kind.ts";
import type { Trail } from "../trail.ts";
import { changesOn, type Lens, nameOf, type ObjectChange, type ObjectName } from "./changes.ts";

export interface Findings {
  readonly changes: readonly ObjectChange[];
  /** The writes that the API server would refuse. */
  readonly refusals: readonly (ObjectName & { readonly message: string })[];
  /** Why it would stall. */
  readonly stalls: readonly string[];
  /** Why it is only partly planned. */
  readonly unknowns: readonly string[];
  /** Why it is waiting or stalled now, and would stay so. */
  readonly stuck: readonly string[];
  /** The steps that the operator's author leaves out of plans. */
  readonly leftOut: readonly string[];
  readonly warnings: readonly string[];
}

/** Of several results that apply, a resource has the first. */
const RESULTS = [
  ["stalls", "stalls"],
  ["refused", "refusals"],
  ["partly-planned", "unknowns"],
  ["changes", "changes"],
  ["stuck", "stuck"],
  ["steps-left-out", "leftOut"],
] as const;

export interface ResourcePlan extends ObjectName, Findings {
  readonly result: (typeof RESULTS)[number][0] | "unchanged";
  /** It is planned as it would be once it is resumed. */
  readonly paused: boolean;
  readonly deleting: boolean;
}

/** Counts of resources, and of pods. A resource can be in several counts, but an unchanged one is in no other. */
export type Summary = Readonly<
  Record<
    | "unchanged"
    | "change"
    | "stall"
    | "refused"
    | "partlyPlanned"
    | "stuck"
    | "stepsLeftOut"
    | "warned"
    | "paused"
    | "podsRestart"
    | "podsStop"
    | "podsOutdated",
    number
  >
>;

/** `outcomes` are those of each controller's last run, where that was not cut short. */
export function findingsOn(
  trail: Trail,
  resource: WithStatus | undefined,
  outcomes: readonly Outcome[],
  lens: Lens,
): Findings {
  const { changes, restless } = changesOn(trail, resource, lens);
  // Another party's kind may keep anything under that name.
  const reporting = Array.isArray(resource?.status?.conditions) ? resource : undefined;
  const [ready, stalled] = [conditionOf(reporting, "Ready"), conditionOf(reporting, "Stalled")];
  const [stalls, unknowns, stuck, warnings]: [string[], string[], string[], string[]] = [
    [],
    [...trail.unknowns],
    [],
    [],
  ];
  let refusals = [...trail.refusals];
  for (const outcome of outcomes) {
    if (outcome.type === "done") continue;
    const { type, reason, message } = outcome;
    const cause = `${reason}: ${message}`;
    if (type === "stalled" && stalled?.status === "True" && stalled.message === message) {
      stuck.push(`It is stalled now, and stays so. ${cause}`);
      refusals = refusals.filter(([, refusal]) => !message.includes(refusal));
    } else if (type === "stalled") stalls.push(cause);
    else if (type === "waiting" && changes.length === 0 && ready?.status !== "True" && ready?.reason === reason)
      stuck.push(`It is waiting now, and what it does after that is not planned. ${cause}`);
    else if (type === "waiting") unknowns.push(`It would wait, and what it does after that is not planned. ${cause}`);
    else if (!refusals.some(([, refusal]) => message.includes(refusal))) unknowns.push(`Its reconcile fails. ${cause}`);
  }
  if (
    refusals.some(([{ kind }, message]) => lens.admitted.has(resourceName(kind)) && /admission webhook/.test(message))
  )
    unknowns.push("A webhook has refused a write. If it is this operator's own, the new version may judge otherwise.");
  if (!outcomes.some(({ type }) => type === "stalled") && !resource?.metadata.deletionTimestamp)
    for (const rule of trail.brokenRules) warnings.push(`It keeps working, but its next edit must mend ${rule}`);
  for (const field of restless) warnings.push(`Every run writes a new value to ${field}, which is not counted.`);
  const masked = (texts: Iterable<string>): string[] => [...new Set(texts)].map((text) => lens.secrets.inMessage(text));
  return {
    changes,
    refusals: refusals.map(([spot, message]) => ({
      ...nameOf(spot, lens.secrets),
      message: lens.secrets.inMessage(message),
    })),
    stalls: masked(stalls),
    unknowns: masked(unknowns),
    stuck: masked(stuck),
    leftOut: masked(trail.omissions),
    warnings: masked(warnings),
  };
}

export function resultOf(findings: Findings): ResourcePlan["result"] {
  return RESULTS.find(([, list]) => findings[list].length > 0)?.[0] ?? "unchanged";
}

/** Whether the upgrade would do something, or the plan cannot tell. */
export function mayChange({ changes, refusals, stalls, unknowns }: Findings): boolean {
  return [changes, refusals, stalls, unknowns].some((list) => list.length > 0);
}

export function summaryOf(resources: readonly ResourcePlan[], setup: Findings): Summary {
  const having = (list: keyof Findings): number => resources.filter((each) => each[list].length > 0).length;
  const pods = (effect: keyof ObjectChange["pods"]): number => {
    // Several resources may change one workload.
    const byObject = new Map<string, number>();
    for (const { cluster, kind, namespace, name, pods } of [setup, ...resources].flatMap(({ changes }) => changes)) {
      const id = [cluster, kind, namespace, name].join("/");
      byObject.set(id, Math.max(pods[effect], byObject.get(id) ?? 0));
    }
    return [...byObject.values()].reduce((sum, count) => sum + count, 0);
  };
  return {
    unchanged: resources.filter(({ result }) => result === "unchanged").length,
    change: having("changes"),
    stall: having("stalls"),
    refused: having("refusals"),
    partlyPlanned: having("unknowns"),
    stuck: having("stuck"),
    stepsLeftOut: having("leftOut"),
    warned: having("warnings"),
    paused: resources.filter(({ paused }) => paused).length,
    podsRestart: pods("restart"),
    podsStop: pods("stop"),
    podsOutdated: pods("outdated"),
  };
}
