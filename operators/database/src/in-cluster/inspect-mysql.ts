// MySQL is one pod that starts by itself, so the supervisor asks it only for its gauges.
import type { Pod } from "trimtab/kinds";
import { ADMIN_USER } from "../names.ts";
import { mysql } from "../sql/mysql.ts";
import { Session } from "../sql/session.ts";
import { type Caller, routeTo } from "../tls/route.ts";
import { parseTuning, type Tuning } from "../tuning/progress.ts";
import { GAUGES, parseUsage, type Usage } from "./gauges.ts";

const TIMEOUT_MS = 3000;

/** Empty if the server does not say. */
export async function mysqlUsageOf(caller: Caller, pod: Pod, password: string): Promise<Usage & { tuning?: Tuning }> {
  const { ctx } = caller;
  try {
    const route = await routeTo(caller, pod, { timeout: TIMEOUT_MS });
    const signal = AbortSignal.any([ctx.signal, AbortSignal.timeout(TIMEOUT_MS)]);
    await using session = await Session.open(mysql.driver({ route, user: ADMIN_USER, password }), signal);
    const [row] = await session.query(
      `SELECT LOAD_FILE('${GAUGES}/disk') AS disk, LOAD_FILE('${GAUGES}/parameters') AS tuning`,
    );
    return { ...parseUsage(row?.disk), tuning: parseTuning(row?.tuning) };
  } catch {
    ctx.signal.throwIfAborted();
    return {};
  }
}
