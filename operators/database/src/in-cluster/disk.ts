// How much room the servers' volumes have. Each pod measures its own: see measure_disk in scripts/common.ts.
import type { Verdict } from "../provider.ts";

/** In bytes. */
export interface Disk {
  readonly used: number;
  readonly free: number;
}

interface Measured {
  readonly name: string;
  readonly disk?: Disk;
}

export const DISK_FULL = "DiskFull";

/** PostgreSQL stops if it cannot make a WAL file of this size, and MySQL grows a table by up to a quarter of it. */
const LEAST_BYTES = 16 * 2 ** 20;
const WARNING_SHARE = 0.2;

export function parseDisk(text: unknown): Disk | undefined {
  const [, used, free] = /^disk (\d+) (\d+)/.exec(String(text)) ?? [];
  return used ? { used: Number(used) * 1024, free: Number(free) * 1024 } : undefined;
}

export function isFull({ free }: Disk): boolean {
  return free < LEAST_BYTES;
}

/** A volume may be a folder on a far larger disk. */
export function capacityOf({ used, free }: Disk, storageGB: number): number {
  return Math.min(used + free, storageGB * 2 ** 30);
}

/** Undefined if no pod was measured. A message gives no figure, or each run would have a status to write. */
export function diskSpaceOf(pods: readonly Measured[], storageGB: number): Verdict | undefined {
  if (!pods.some(({ disk }) => disk)) return undefined;
  const claimsThatAre = (is: (disk: Disk) => boolean): string =>
    pods.flatMap(({ name, disk }) => (disk && is(disk) ? `data-${name}` : [])).join(", ");
  const advice = "Raise spec.storageGB, or delete data.";
  const full = claimsThatAre(isFull);
  if (full) return { holds: false, reason: DISK_FULL, message: `The volume of ${full} is full. ${advice}` };
  const low = claimsThatAre((disk) => disk.free < WARNING_SHARE * capacityOf(disk, storageGB));
  const share = `${WARNING_SHARE * 100}%`;
  if (low)
    return {
      holds: false,
      reason: "DiskAlmostFull",
      message: `The volume of ${low} has under ${share} free. ${advice}`,
    };
  return { holds: true, reason: "EnoughSpace", message: `Each volume has at least ${share} free.` };
}
