// What a pod's PostgreSQL says of itself. The operator changes nothing in the server here: every change is an order.
import type { TLSSocket } from "node:tls";
import pg from "pg";
import { tlsOptions } from "trimtab";
import type { Pod } from "trimtab/kinds";
import { ADMIN_USER } from "../names.ts";
import { type Caller, routeTo } from "../tls/route.ts";
import { parseTuning } from "../tuning/progress.ts";
import { GAUGES, parseGuard, parseUsage } from "./gauges.ts";
import type { Member, Position, Server } from "./state.ts";

const TIMEOUT_MS = 3000;
const WRONG_PASSWORD = "28P01";
const CANNOT_CONNECT_NOW = "57P03";

const STATE = `SELECT current_setting('cluster_name') AS uid,
  current_setting('trimtab.finished') AS finished,
  CASE WHEN pg_is_in_recovery() THEN 'standby' ELSE current_setting('trimtab.mode') END AS mode,
  substring(current_setting('primary_conninfo') FROM 'application_name=timeline_([0-9]+)') AS follows,
  substring(current_setting('primary_conninfo') FROM '^host(?:addr)?=([^ ]+)') AS source,
  EXISTS (SELECT FROM pg_stat_wal_receiver WHERE status = 'streaming') AS streaming,
  NOT EXISTS (SELECT FROM pg_stat_wal_receiver) AND EXISTS (SELECT FROM pg_stat_activity
    WHERE backend_type = 'startup' AND wait_event = 'RecoveryRetrieveRetryInterval') AS idle,
  (SELECT count(*) FROM pg_stat_replication WHERE sync_state = 'quorum' AND state = 'streaming') AS acknowledgers,
  pg_last_wal_replay_lsn() AS replayed,
  pg_read_file('${GAUGES}/guard', 0, 100, true) AS guard,
  pg_read_file('${GAUGES}/parameters', 0, 1000, true) AS tuning,
  pg_read_file('${GAUGES}/disk', 0, 200, true) AS disk`;

type Findings = Pick<
  Member,
  "server" | "lockedOut" | "closed" | "untrusted" | "disk" | "memory" | "guard" | "tuning" | "trouble"
>;

interface Inspector extends AsyncDisposable {
  inspect(pod: Pod, member: Member): Promise<Findings>;
  /** Tells a pod that has just answered that it is still the primary. */
  vouch(member: Member): Promise<void>;
}

/** For one run. A pod that lets a call time out is not asked again, so it slows a failover only once. */
export function inspectorOf(caller: Caller, password: string): Inspector {
  const { ctx } = caller;
  const clients = new Map<string, pg.Client>();
  const silent = new Set<string>();

  async function dial(pod: Pod): Promise<pg.Client> {
    const { tls, ...address } = await routeTo(caller, pod, { timeout: TIMEOUT_MS });
    // Such a connection can ask for the timeline, and gets in when the users have taken all the others.
    const login = { user: ADMIN_USER, password, database: "postgres", replication: "database" };
    const client = new pg.Client({
      ...address,
      ...login,
      ssl: tls ? tlsOptions(tls.servername, tls) : false,
      connectionTimeoutMillis: TIMEOUT_MS,
      query_timeout: TIMEOUT_MS,
    });
    client.on("error", () => {});
    clients.set(pod.metadata.uid, client);
    await client.connect();
    return client;
  }

  async function inspect(pod: Pod, member: Member): Promise<Findings> {
    const { uid, volume, order, startedAt, trouble } = member;
    const reported = reportOf(pod, member);
    if (!startedAt || !(volume === "data" || (volume === "empty" && order))) return { server: reported };
    if (silent.has(uid)) return { server: reported, trouble: "no answer" };
    const began = performance.now();
    try {
      return await ask(clients.get(uid) ?? (await dial(pod)), uid);
    } catch (error) {
      ctx.signal.throwIfAborted();
      const socket = clients.get(uid)?.connection.stream as Partial<TLSSocket> | undefined;
      void clients.get(uid)?.end();
      clients.delete(uid);
      if (performance.now() - began > TIMEOUT_MS * 0.9) silent.add(uid);
      if (socket?.authorizationError)
        return {
          server: reported,
          untrusted: true,
          trouble: `its certificate fails with ${socket.authorizationError}`,
        };
      const code = error instanceof pg.DatabaseError ? error.code : undefined;
      const [lockedOut, closed] = [code === WRONG_PASSWORD, code === CANNOT_CONNECT_NOW];
      // Other errors name ports, which differ each time and would make a new status of each run.
      const cause = error instanceof pg.DatabaseError ? error.message : "no answer";
      return { server: reported, lockedOut, closed, trouble: trouble ?? cause };
    }
  }

  async function vouch({ uid }: Member): Promise<void> {
    const client = clients.get(uid);
    // If it fails, the next inspection says why.
    if (client) await renewLease(client, GAUGES).catch(() => {});
  }

  async function close(): Promise<void> {
    // A pod that has just been cut off would never confirm.
    for (const client of clients.values()) void client.end();
  }

  return { inspect, vouch, [Symbol.asyncDispose]: close };
}

/** It hands the guard its own time back, so a message that a partition has held up renews nothing. */
export async function renewLease(client: pg.Client, gauges: string): Promise<void> {
  const [{ guard }] = (await client.query(`SELECT pg_read_file('${gauges}/guard', 0, 100, true) AS guard`)).rows;
  const time = /^guard (\d+)/.exec(String(guard))?.[1];
  if (time) await client.query(`COPY (SELECT ${time}) TO '${gauges}/vouched'`);
}

async function ask(client: pg.Client, uid: string): Promise<Findings> {
  // In this order: a position is final only if the server was idle before it was read.
  const [state] = (await client.query(STATE)).rows;
  if (state.uid !== uid) throw new Error("Another pod has its address.");
  const [system] = (await client.query("IDENTIFY_SYSTEM")).rows;
  const timeline = Number(system.timeline);
  const server: Server = {
    systemId: system.systemid,
    timeline,
    lsn: parseLsn(system.xlogpos),
    mode: state.mode,
    finished: Number(state.finished),
    follows: state.follows ? Number(state.follows) : undefined,
    source: state.source ?? undefined,
    streaming: state.streaming,
    replayed: state.mode === "standby" && state.replayed ? parseLsn(state.replayed) : undefined,
    idle: state.idle,
    acknowledgers: Number(state.acknowledgers),
    history: state.mode === "standby" || timeline === 1 ? [] : await historyOf(client, timeline),
  };
  return { server, guard: parseGuard(state.guard), tuning: parseTuning(state.tuning), ...parseUsage(state.disk) };
}

async function historyOf(client: pg.Client, timeline: number): Promise<Position[]> {
  const file = `pg_wal/${timeline.toString(16).toUpperCase().padStart(8, "0")}.history`;
  const [{ text }] = (await client.query(`SELECT pg_read_file('${file}') AS text`)).rows;
  const ends = [...String(text).matchAll(/^(\d+)\t(\S+)/gm)];
  return ends.map(([, timeline, lsn = ""]) => ({ timeline: Number(timeline), lsn: parseLsn(lsn) }));
}

/** The answer to the order `report`. It holds until the next order, as the pod stays fenced. */
function reportOf({ status }: Pod, { order }: Member): Server | undefined {
  const container = status?.containerStatuses?.[0];
  const message = (container?.state?.terminated ?? container?.lastState?.terminated)?.message;
  const [id, systemId = "", timeline, lsn] = message?.trim().split("|") ?? [];
  if (order?.verb !== "report" || Number(id) !== order.id || !lsn) return undefined;
  const fenced = { mode: "standby", streaming: false, idle: true, history: [], acknowledgers: 0 } as const;
  return { ...fenced, systemId, timeline: Number(timeline), lsn: parseLsn(lsn), finished: order.id };
}

function parseLsn(text: string): bigint {
  const [high, low] = text.split("/");
  return (BigInt(`0x${high}`) << 32n) + BigInt(`0x${low}`);
}
