// What a Job needs more of as its Database grows.
import type { Database } from "../database.ts";
import { sizeOf } from "../tuning/size.ts";

interface Scale {
  readonly partMegabytes: number;
  readonly deadlineSeconds: number;
  /** The memory limit of a container that dumps or loads. It holds a whole row, several times over. */
  readonly rowMegabytes: number;
  /** What an upload holds beside that. */
  readonly uploadMegabytes: number;
}

const LEAST_PART_MEGABYTES = 16;

/** S3 allows 10,000 parts and 5 TiB. Within that, the parts hold twice the volume, and the time allows for 3 MiB/s. */
export function scaleOf(spec: Pick<Database["spec"], "storageGB" | "instanceSize" | "resources">): Scale {
  const partMegabytes = Math.min(524, Math.max(LEAST_PART_MEGABYTES, Math.ceil((spec.storageGB * 2048) / 10_000)));
  return {
    partMegabytes,
    deadlineSeconds: Math.max(24 * 3600, spec.storageGB * 360),
    rowMegabytes: Math.min(8192, Math.max(1024, sizeOf(spec).megabytes)),
    // One part is sent while the next is gathered and joined, and the collector is in no hurry.
    uploadMegabytes: 5 * (partMegabytes - LEAST_PART_MEGABYTES),
  };
}
