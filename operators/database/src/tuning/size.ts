// What instanceSize and resources come to.
import { compareQuantities, parseQuantity } from "trimtab";
import type { Database } from "../database.ts";

type Spec = Pick<Database["spec"], "instanceSize" | "resources">;
type Amounts = Record<string, string | number> & Record<"cpu" | "memory", string | number>;

const SIZES = {
  small: { cpuRequest: "50m", cpuLimit: "1", memory: "512Mi" },
  medium: { cpuRequest: "500m", cpuLimit: "2", memory: "2048Mi" },
  large: { cpuRequest: "2", cpuLimit: "4", memory: "8192Mi" },
} as const;

export interface Size {
  /** The memory limit. */
  readonly megabytes: number;
  readonly connections: number;
  /** How many processes may each take their share of the memory at once. */
  readonly processes: number;
}

/** Memory always has a limit, as the server's settings derive from it. */
export function resourcesOf({ instanceSize, resources }: Spec): Record<"requests" | "limits", Amounts> {
  const { requests, limits } = resources ?? {};
  const size = SIZES[instanceSize];
  const memory = limits?.memory ?? requests?.memory ?? size.memory;
  const cpuLimit =
    limits?.cpu ?? (compareQuantities(requests?.cpu ?? 0, size.cpuLimit) > 0 ? requests?.cpu : undefined);
  const cpu = cpuLimit ?? size.cpuLimit;
  return {
    requests: { cpu: compareQuantities(size.cpuRequest, cpu) > 0 ? cpu : size.cpuRequest, memory, ...requests },
    limits: { cpu, memory, ...limits },
  };
}

export function sizeOf(spec: Spec): Size {
  const { cpu, memory } = resourcesOf(spec).limits;
  const megabytes = Number(parseQuantity(memory) / 2n ** 20n);
  return {
    megabytes,
    connections: megabytes < 2048 ? 100 : megabytes < 8192 ? 200 : 400,
    processes: Math.max(1, Math.floor(Math.min(Number(parseQuantity(cpu)), megabytes / 512, 8))),
  };
}

/** The share of the memory that one process of PostgreSQL may take. A parallel query has a process for each CPU. */
export function processShareOf({ processes }: Size): number {
  return 5 / 8 / processes;
}
