// How far the pods are with spec.parameters, and which must restart for them. Pure.
import type { Verdict } from "../provider.ts";
import { DEFAULTS, type ParameterSet } from "./parameters.ts";

export const PARAMETERS_APPLIED = "ParametersApplied";
export const PARAMETERS_REFUSED = "ParametersRefused";

/** What a pod's script says: see tell_parameters in script.ts. */
export interface Tuning {
  /** The ids of the set that the server has been given, and of the last one that the pod was asked for. */
  readonly chosen: string;
  readonly asked: string;
  /** `held`: a standby keeps a higher limit until its primary has lowered it. */
  readonly progress: "applying" | "restart" | "held" | "done";
  /** Why the two differ. */
  readonly complaint?: string;
}

interface Tuned {
  readonly name: string;
  readonly outdated: boolean;
  readonly tuning?: Tuning;
}

export function parseTuning(text: unknown): Tuning | undefined {
  const [, chosen, asked = "", progress, complaint] =
    /^(\S+) (\S+) (applying|restart|held|done) (.*)/.exec(String(text)) ?? [];
  return chosen
    ? { chosen, asked, progress: progress as Tuning["progress"], complaint: complaint?.trim() || undefined }
    : undefined;
}

/** The primary waits until each standby has judged the same set, or it could hand over to one that must restart too. */
export function withRestarts<Pod extends Tuned>(pods: readonly Pod[], primary: string | undefined): Pod[] {
  const isAbreast = (own: Tuning): boolean =>
    pods.every(({ tuning }) => !tuning || (tuning.asked === own.asked && tuning.progress !== "applying"));
  return pods.map((pod) =>
    pod.tuning?.progress === "restart" && (pod.name !== primary || isAbreast(pod.tuning))
      ? { ...pod, outdated: true }
      : pod,
  );
}

/** Undefined if the spec has no parameters, and no server is known to have any. */
export function verdictOn({ id, fault }: ParameterSet, pods: readonly Tuned[]): Verdict | undefined {
  const refusal = (cause: string): Verdict => {
    const chosen = new Set(pods.flatMap(({ tuning }) => tuning?.chosen ?? []));
    const instead = [...chosen].every((each) => each === DEFAULTS) ? "the defaults" : "the last parameters that worked";
    const running = chosen.has(id) ? "Those that refuse them run" : "The servers run";
    const outcome = chosen.size > 0 ? ` ${running} with ${instead}.` : "";
    return { holds: false, reason: PARAMETERS_REFUSED, message: `spec.parameters are refused: ${cause}${outcome}` };
  };
  if (fault) return refusal(fault);
  // An outdated pod may lack just the memory or the image that its successor will have.
  const refuser = pods.find(({ tuning, outdated }) => tuning?.asked === id && tuning.complaint && !outdated);
  if (refuser?.tuning?.complaint) return refusal(refuser.tuning.complaint);

  const behind = pods.filter(({ tuning }) =>
    tuning ? tuning.chosen !== id || (tuning.progress !== "done" && !isStarting(tuning, id)) : id !== DEFAULTS,
  );
  if (behind.length === 0 && id === DEFAULTS) return undefined;
  if (behind.length === 0 && pods.length > 0)
    return { holds: true, reason: "Applied", message: "Every server runs with spec.parameters." };
  const names = behind.map(({ name }) => name).join(", ") || "the servers";
  return behind.some(({ tuning }) => tuning?.progress === "restart" || tuning?.progress === "held")
    ? {
        holds: false,
        reason: "RestartPending",
        message: `Some parameters take effect only after a restart of ${names}.`,
      }
    : { holds: false, reason: "ApplyingParameters", message: `Waiting for ${names} to take up the parameters.` };
}

/** Every start passes through this, and a Database without parameters is to have no condition about them. */
function isStarting({ progress }: Tuning, id: string): boolean {
  return id === DEFAULTS && progress === "applying";
}
