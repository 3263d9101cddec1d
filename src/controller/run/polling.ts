// Whether a resource that waits needs polling, or will be woken by what it waits for.
import { readinessOf } from "../../object/readiness.ts";
import type { Run } from "./run.ts";

/**
 * True if a child that the function applied is still on its way, and nothing shows that the function looked beyond the
 * caches. When in doubt it is false, which costs a few needless runs.
 */
export function waitsOnlyForChildren({ calls, ledger, controller: { env } }: Run): boolean {
  if (calls.lookedOutside || env.deps !== undefined) return false;
  return ledger.applied.some((child) => readinessOf(child, env.clock.date()).state !== "ready");
}
