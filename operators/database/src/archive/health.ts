// The condition WalArchived, from what the archiver knows of itself.
import type { Verdict } from "../provider.ts";

/** A failover takes less. */
export const MOST_LAG_MS = 45_000;

export interface Health {
  /** Since the last moment whose commits are stored, or since the start if `hasStored` is not. */
  readonly lagMs: number;
  readonly hasStored: boolean;
  /** Why the WAL stopped flowing, until it flows again. */
  readonly trouble?: { readonly of: "store" | "server"; readonly message: string };
  /** Whether the WAL that is being stored can be restored, as a base backup comes before it. */
  readonly hasBase: boolean;
  readonly gap?: string;
  readonly baseFailure?: string;
  readonly retentionFailure?: string;
}

const OUTLOOK =
  "The server keeps WAL for the archive in up to an eighth of its volume, or 32 GiB. Beyond that it drops WAL, and the window starts again.";

export function verdictOf({ lagMs, hasStored, trouble, hasBase, gap, ...failures }: Health): Verdict {
  const failing = (reason: string, message: string): Verdict => ({ holds: false, reason, message });
  if (trouble?.of === "store") return failing("StoreFailed", `${sentence(trouble.message)} ${OUTLOOK}`);
  if (lagMs > MOST_LAG_MS || !hasStored) {
    if (trouble) return failing("ServerUnreachable", `The primary does not commit: ${sentence(trouble.message)}`);
    if (lagMs <= MOST_LAG_MS) return failing("Starting", "The archiver is starting.");
    return failing("Lagging", `The store is over ${MOST_LAG_MS / 1000} seconds behind the server. ${OUTLOOK}`);
  }
  if (failures.baseFailure) return failing("BaseBackupFailed", failures.baseFailure);
  if (!hasBase && gap)
    return failing("Gap", `${gap} Later moments can be restored once a new base backup is complete.`);
  if (!hasBase) return failing("NoBaseBackupYet", "WAL is being stored, and a base backup is under way.");
  if (failures.retentionFailure)
    return { holds: true, reason: "RetentionFailed", message: `Old files remain. ${failures.retentionFailure}` };
  return { holds: true, reason: "Archiving", message: "Each commit reaches the store within seconds." };
}

function sentence(text: string): string {
  return text.replace(/\.?$/, ".");
}
