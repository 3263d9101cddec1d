// Everything that is said to Redis. A connection never reconnects, so a command reaches the process that was observed.
import { Redis } from "ioredis";
import type { Address } from "trimtab";
import { OPERATOR_USER, PORT } from "./names.ts";
import type { Server, Stamp } from "./state.ts";

export const TIMEOUT_MS = 2000;
/** Nothing can listen on port 0. */
export const NOBODY = ["127.0.0.1", "0"] as const;

const STAMP = { db: 15, key: "cache.example.com/stamp" };
// A script that has begun to write may go past maxmemory, so a full cache can be stamped too.
const WRITE_STAMP = "redis.call('DEL', KEYS[1]) return redis.call('SET', KEYS[1], ARGV[1])";
const WRITE_PAUSE_MS = 3000;

type Command = readonly [string, ...(string | number)[]];

const CLOSE_CLIENTS: readonly Command[] = [
  ["client", "kill", "type", "normal"],
  ["client", "kill", "type", "pubsub"],
];

export class Connection {
  readonly #redis: Redis;

  private constructor(redis: Redis) {
    this.#redis = redis;
  }

  /** The password proves that the server belongs to this cache, and its `syslog-ident` that it is this pod. */
  static async open(address: Address, password: string, podUid: string): Promise<Connection> {
    const redis = new Redis({
      ...address,
      lazyConnect: true,
      retryStrategy: () => null,
      enableOfflineQueue: false,
      enableReadyCheck: false,
      disableClientInfo: true,
      commandTimeout: TIMEOUT_MS,
      protocol: 2,
    });
    // The commands that are waiting fail with the same error.
    redis.on("error", () => {});
    const connection = new Connection(redis);
    try {
      await redis.connect();
      await connection.#send(["auth", OPERATOR_USER, password], ["select", STAMP.db]);
      if ((await connection.setting("syslog-ident")) !== podUid) throw new Error("another pod has its address");
      return connection;
    } catch (error) {
      connection.close();
      throw error;
    }
  }

  close(): void {
    this.#redis.disconnect();
  }

  /** Throws while Redis loads its data, when what it holds is not known yet. */
  async inspect(): Promise<Server> {
    const [text, stamp, [, minReplicas]] = (await this.#send(
      ["info"],
      ["get", STAMP.key],
      ["config", "get", "min-replicas-to-write"],
    )) as [string, string | null, string[]];
    const info = Object.fromEntries(text.split("\r\n").map((line) => line.split(/:(.*)/)));
    const role = info.role === "master" ? "master" : info.master_port === NOBODY[1] ? "detached" : "replica";
    const linked = info.master_link_status === "up";
    const silent = Number(linked ? info.master_last_io_seconds_ago : info.master_link_down_since_seconds);
    const [, epoch, beat] = stamp?.match(/^(\d+) (\d+)$/) ?? [];
    return {
      runId: info.run_id,
      role,
      upstream:
        role === "replica"
          ? { address: info.master_host, linked, silentSeconds: silent < 0 ? Infinity : silent }
          : undefined,
      position:
        info.repl_backlog_active === "1"
          ? { id: info.master_replid, offset: Number(info.master_repl_offset) }
          : undefined,
      stamp: epoch ? { epoch: Number(epoch), beat: Number(beat) } : undefined,
      empty: !/^db\d+:/m.test(text),
      minReplicas: Number(minReplicas),
      handingOver: info.master_failover_state !== "no-failover",
      rewriting: info.aof_rewrite_in_progress === "1" || info.aof_rewrite_scheduled === "1",
    };
  }

  async detach({ role, handingOver }: Server): Promise<void> {
    const abort: Command[] = handingOver ? [["failover", "abort"]] : [];
    // A replica's readers may stay.
    await this.#send(...abort, ["replicaof", ...NOBODY], ...(role === "master" || handingOver ? CLOSE_CLIENTS : []));
  }

  async follow(address: string, { role }: Server): Promise<void> {
    await this.#send(["replicaof", address, PORT], ...(role === "master" ? CLOSE_CLIENTS : []));
  }

  /** The stamp goes in ahead of any client's write, and before there is a replica to satisfy `acks`. */
  async promote(stamp: Stamp, acks: number): Promise<void> {
    await this.#send(...CLOSE_CLIENTS, requiring(0), ["replicaof", "no", "one"], stamping(stamp), requiring(acks));
  }

  /** Redis pauses writes until the successor has them all, and then the two swap roles. It returns before that. */
  async handOver(address: string): Promise<void> {
    await this.#send(["failover", "to", address, PORT, "timeout", WRITE_PAUSE_MS]);
  }

  async stamp(stamp: Stamp): Promise<void> {
    await this.#send(stamping(stamp));
  }

  async requireAcks(acks: number): Promise<void> {
    await this.#send(requiring(acks));
  }

  async closeClients(): Promise<void> {
    await this.#send(...CLOSE_CLIENTS);
  }

  async setPasswordHash(hash: string): Promise<void> {
    await this.#send(["acl", "setuser", "default", "resetpass", `#${hash}`]);
  }

  async setting(key: string): Promise<string | undefined> {
    const [[, value]] = (await this.#send(["config", "get", key])) as [string[]];
    return value;
  }

  /** Returns Redis's objection, if it has one. */
  async set(key: string, value: string): Promise<string | undefined> {
    try {
      await this.#send(["config", "set", key, value]);
      return undefined;
    } catch (error) {
      if (error instanceof Error && error.message.startsWith("ERR ")) return error.message.slice(4);
      throw error;
    }
  }

  /** In one write, which Redis runs with no other client's command in between. */
  async #send(...commands: readonly Command[]): Promise<unknown[]> {
    const pipeline = this.#redis.pipeline();
    for (const [name, ...args] of commands) pipeline.call(name, ...args);
    return ((await pipeline.exec()) ?? []).map(([error, reply]) => {
      // A new error, since the driver's carries the command's arguments.
      if (error) throw new Error(error.message);
      return reply;
    });
  }
}

function stamping({ epoch, beat }: Stamp): Command {
  return ["eval", WRITE_STAMP, 1, STAMP.key, `${epoch} ${beat}`];
}

function requiring(acks: number): Command {
  return ["config", "set", "min-replicas-to-write", acks];
}
