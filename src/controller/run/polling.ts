// Whether a resource that waits needs polling, or will be woken by what it waits for.
import { readinessOf } from "../../object/readiness.ts";
import type { ControllerParts, Run } from "./run.ts";

/** Whether a controller's waiting runs have all stayed inside. It has no entry until one has shown that for certain. */
const staysInside = new WeakMap<ControllerParts, boolean>();

/**
 * True if a child that the function applied is still on its way, and the function did not look beyond the caches.
 * When in doubt it is false, which costs a few needless runs.
 */
export function waitsOnlyForChildren({ calls, ledger, controller }: Run): boolean {
  const { deps, clock } = controller.env;
  if (calls.sight === "outside" || deps !== undefined) {
    staysInside.set(controller, false);
    return false;
  }
  if (calls.sight === "inside" && !staysInside.has(controller)) staysInside.set(controller, true);
  const isInside = calls.sight === "inside" || staysInside.get(controller) === true;
  return isInside && ledger.applied.some((child) => readinessOf(child, clock.date()).state !== "ready");
}
