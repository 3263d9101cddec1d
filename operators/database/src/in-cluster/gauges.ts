// What a pod's script measures, and leaves in files that the operator reads through the server.
import { type Disk, parseDisk } from "./disk.ts";

export const GAUGES = "/tmp/gauges";

/** In bytes. `used` is what the kernel cannot reclaim, so it leaves out the page cache. */
export interface Memory {
  readonly used: number;
  readonly limit?: number;
}

export interface Usage {
  readonly disk?: Disk;
  readonly memory?: Memory;
}

/** What scripts/guard.ts finds. */
export interface Guard {
  /** Seconds since a standby last heard from the primary, or the primary from a standby or the operator. */
  readonly quiet: number;
  /** Seconds for which a standby has known of WAL that it has not replayed. */
  readonly behind: number;
  /** Whether users are shut out. */
  readonly shut: boolean;
}

/** cgroup v1 writes "no limit" as a number near 2^63. */
const NO_LIMIT = 2 ** 60;

export function parseUsage(text: unknown): Usage {
  const [, used, limit] = /^memory (\d+) (\w+)$/m.exec(String(text)) ?? [];
  const memory = { used: Number(used), limit: Number(limit) < NO_LIMIT ? Number(limit) : undefined };
  return { disk: parseDisk(text), memory: used ? memory : undefined };
}

export function parseGuard(text: unknown): Guard | undefined {
  const [, quiet, behind, state] = /^guard \d+ (\d+) (\d+) (open|shut)/.exec(String(text)) ?? [];
  return state ? { quiet: Number(quiet) / 100, behind: Number(behind) / 100, shut: state === "shut" } : undefined;
}
