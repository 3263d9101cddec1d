// Why a run happens, in one word. When there are several reasons, the first one below wins.
import type { Outcome } from "../../controller/outcome.ts";
import type { Metadata } from "../../object/metadata.ts";

type Version = Pick<Metadata, "name" | "uid" | "generation" | "deletionTimestamp">;

export interface LastRun {
  readonly metadata: Version;
  readonly outcome: Outcome["type"];
}

interface Facts {
  readonly kind: string;
  readonly metadata: Version;
  /** What woke the resource, as the reconcile loop words it. */
  readonly causes: readonly string[];
  /** Its previous run in this process. */
  readonly last: LastRun | undefined;
  readonly isRequeueDue: boolean;
}

export function triggerOf({ kind, metadata, causes, last, isRequeueDue }: Facts): string {
  const itself = `${kind} ${metadata.name}`;
  if (!last) return causes.includes(`${itself} created`) ? "created" : "start-up";
  if (metadata.uid !== last.metadata.uid) return "created";
  if (metadata.deletionTimestamp && !last.metadata.deletionTimestamp) return "deleted";
  if (metadata.generation !== last.metadata.generation) return "spec-changed";
  if (causes.includes(`${itself} changed`)) return "changed";
  if (causes.includes("its source")) return "source";
  if (causes.length > 0) return "dependency-changed";
  if (last.outcome === "failed" || last.outcome === "conflict") return "retry";
  if (isRequeueDue) return "requeue";
  return last.outcome === "waiting" ? "poll" : "resync";
}
