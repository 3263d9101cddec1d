// Shares a server's connections between its users, and says when they run out.
import { ConnectionError } from "trimtab";
import type { Instance, Note, Run, Verdict } from "./provider.ts";
import { reportCapacity } from "./report.ts";
import { type Connections, connectionsOf, limitConnections } from "./sql/connection-limits.ts";
import { openServer } from "./sql/server.ts";
import { SqlError } from "./sql/session.ts";

const CONDITION = "ConnectionsAvailable";
const USED_UP = "ConnectionsUsedUp";
const WARNING_SHARE = 0.8;
const ADVICE = "Close connections, make the clients' pools smaller, or raise spec.instanceSize or max_connections.";

/** Returns what keeps a user from connecting. */
export async function syncConnections(run: Run, { route }: Instance, password: string): Promise<Note | undefined> {
  const { database, ctx } = run;
  if (!route || ctx.plan) return undefined;
  const usernames = (database.spec.users ?? []).map(({ username }) => username);
  let verdict: Verdict;
  try {
    await using server = await openServer(database.spec, await route(), password, ctx.signal);
    const connections = await connectionsOf(server, usernames);
    const limit = limitOf(connections.slots, usernames.length);
    if (run.findings) run.findings.connections = { ...connections, limit };
    verdict = judgeConnections(connections, limit);
    // A server that takes no write, as with a full disk, is still reported on.
    reportCapacity(run, CONDITION, verdict);
    await limitConnections(server, connections, limit);
  } catch (error) {
    if (!(error instanceof SqlError || error instanceof ConnectionError)) throw error;
    // Any other failure is reported where the contents are brought up to date.
    if (!/too many (clients|connections)|connection slots/i.test(error.message)) return undefined;
    verdict = { holds: false, reason: USED_UP, message: `The server has no connection left. ${ADVICE}` };
    reportCapacity(run, CONDITION, verdict);
  }
  if (!verdict.holds) ctx.requeueAfter("10s");
  return verdict.reason === USED_UP ? verdict : undefined;
}

/** An only user leaves room for migrations. One of several also leaves room for the others. */
export function limitOf(slots: number, users: number): number {
  return Math.floor(slots * (users > 1 ? 0.75 : 0.9));
}

/** A message gives no count, or each run would have a status to write. */
export function judgeConnections({ slots, open, users }: Connections, limit: number): Verdict {
  const atLeast = (share: number): string => {
    const busy = users.filter((user) => user.open >= share * limit).map(({ name }) => `the ${limit} of user ${name}`);
    return [...(open >= share * slots ? [`the ${slots} of the server`] : []), ...busy].join(", and ");
  };
  const [usedUp, nearly] = [atLeast(1), atLeast(WARNING_SHARE)];
  if (usedUp) return { holds: false, reason: USED_UP, message: `All connections are in use: ${usedUp}. ${ADVICE}` };
  if (nearly) {
    const message = `At least ${WARNING_SHARE * 100}% of the connections are in use: ${nearly}. ${ADVICE}`;
    return { holds: false, reason: "ConnectionsAlmostUsedUp", message };
  }
  const message = `The server takes ${slots} connections, and ${limit} from one user.`;
  return { holds: true, reason: "EnoughConnections", message };
}
