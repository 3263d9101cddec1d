// Parses, defaults and validates a resource before the author's function sees it, whether or not a webhook did so.
import { messageOf } from "../../base/errors.ts";
import { deepFreeze } from "../../base/json.ts";
import { abortScope } from "../../base/signals.ts";
import { conditionOf } from "../../object/conditions.ts";
import type { KubeObject } from "../../object/metadata.ts";
import { parseObject } from "../../resource/parse.ts";
import { isResource } from "../../resource/resource.ts";
import type { Admitted } from "../environment.ts";
import { AdmissionError, TerminalError } from "../outcome.ts";
import type { WithStatus } from "../status/draft.ts";
import { isMetadataOnly } from "../watch.ts";
import type { Run } from "./run.ts";

export const INVALID_SPEC = "InvalidSpec";
const PROBLEMS_SHOWN = 10;

/** The resource as the author's function gets it: parsed, defaulted and valid. */
export async function admitForReconcile(run: Run): Promise<KubeObject> {
  const { object, problems } = await admit(run).catch((error) => {
    throw wasAccepted(run) ? error : new AdmissionError(messageOf(error), { cause: error });
  });
  // A rule that became stricter must not stop a resource that was already accepted. A value of the wrong type does stop
  // it, because the author's function cannot cope with that.
  const blocking = wasAccepted(run) ? problems.filter(({ malformed }) => malformed) : problems;
  if (blocking.length === 0) return object;
  const shown = blocking.slice(0, PROBLEMS_SHOWN).map(({ path, message }) => (path ? `${path}: ${message}` : message));
  const more = blocking.length > PROBLEMS_SHOWN ? `; and ${blocking.length - PROBLEMS_SHOWN} more` : "";
  throw new TerminalError(INVALID_SPEC, shown.join("; ") + more);
}

/** Never fails, because an invalid spec must not keep a resource from being cleaned up. */
export async function admitForCleanup(run: Run): Promise<KubeObject> {
  const { object } = await admit(run).catch(() => ({ object: run.resource }));
  return deepFreeze(object);
}

/** A resource that polls is mostly unchanged. For the others, keeping the result would only cost memory. */
function parse({ resource, controller, memory }: Run): Admitted {
  const { kind } = controller.definition;
  if (!isResource(kind)) return { object: resource, problems: [] };
  if (!memory.isPolling) return parseObject(kind, resource);
  const { uid, resourceVersion } = resource.metadata;
  return memory.carried.use(`parsed ${uid} ${resourceVersion}`, () => parseObject(kind, resource));
}

async function admit(run: Run): Promise<Admitted> {
  const { controller, calls } = run;
  const { kind } = controller.definition;
  const parsed = parse(run);
  if (!controller.env.admit || isMetadataOnly(kind) || parsed.problems.some(({ malformed }) => malformed))
    return parsed;
  // Admission must time out before the run does. After a time-out of the run, the status would say that this
  // generation was accepted.
  const { signal, abort, release } = abortScope(calls.signal);
  const cancel = controller.env.clock.after(controller.definition.timeoutMs / 2, () =>
    abort(new Error("It took half of the controller's timeout.")),
  );
  try {
    return (await controller.env.admit(kind, parsed.object, signal)) ?? parsed;
  } finally {
    cancel();
    release();
  }
}

function wasAccepted(run: Run): boolean {
  const resource: WithStatus = run.resource;
  const { kind, status } = run.controller.definition;
  // On another party's kind, `status.observedGeneration` may be that party's, and says nothing of our rules.
  const ours = isResource(kind) ? resource.status : status === "ready" ? conditionOf(resource, "Ready") : undefined;
  const { generation } = resource.metadata;
  const current = generation !== undefined && String(ours?.observedGeneration) === String(generation);
  const unchecked = conditionOf(resource, "Reconciling")?.reason === AdmissionError.reason;
  return current && !unchecked && conditionOf(resource, "Stalled")?.reason !== INVALID_SPEC;
}
