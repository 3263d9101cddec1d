// MySQL is one pod that starts by itself, so the supervisor asks it only how much room it has.
import type { Pod } from "trimtab/kinds";
import { ADMIN_USER } from "../names.ts";
import { mysql } from "../sql/mysql.ts";
import { Session } from "../sql/session.ts";
import { type Caller, routeTo } from "../tls/route.ts";
import { DISK_GAUGE, type Disk, parseDisk } from "./disk.ts";

const TIMEOUT_MS = 3000;

/** Undefined if the server does not say. */
export async function mysqlDiskOf(caller: Caller, pod: Pod, password: string): Promise<Disk | undefined> {
  const { ctx } = caller;
  try {
    const route = await routeTo(caller, pod, { timeout: TIMEOUT_MS });
    const signal = AbortSignal.any([ctx.signal, AbortSignal.timeout(TIMEOUT_MS)]);
    await using session = await Session.open(mysql.driver({ route, user: ADMIN_USER, password }), signal);
    const [row] = await session.query(`SELECT LOAD_FILE('${DISK_GAUGE}') AS disk`);
    return parseDisk(row?.disk);
  } catch {
    ctx.signal.throwIfAborted();
    return undefined;
  }
}
