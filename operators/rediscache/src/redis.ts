// Everything that is said to Redis. A connection never reconnects, so a command reaches the process that was observed.
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { TLSSocket } from "node:tls";
import { AbstractConnector, Redis } from "ioredis";
import { OPERATOR_USER, PORT, TLS_PORT } from "./names.ts";
import type { Busy, Link, Server, Stamp } from "./state.ts";
import { HandshakeError } from "./tls/handshake.ts";

/** With the 100 ms that a kept connection gets first, a silent pod is noticed within two seconds. */
export const TIMEOUT_MS = 1900;
/** Nothing can listen on port 0. */
export const NOBODY = ["127.0.0.1", "0"] as const;

const STAMP = { db: 15, key: "cache.example.com/stamp" };
// A script that has begun to write may go past maxmemory, so a full cache can be stamped too.
const WRITE_STAMP = "redis.call('DEL', KEYS[1]) return redis.call('SET', KEYS[1], ARGV[1])";
const WRITE_PAUSE_MS = 3000;

/** How much of what it has a Redis process uses. Sizes are in bytes. */
export interface Usage {
  /** What counts towards `maxMemory`. */
  readonly memory: number;
  readonly maxMemory: number;
  /** Whether it has keys that its policy lets it evict. */
  readonly evicts: boolean;
  readonly fileBytes: number;
  readonly diskFailed: boolean;
  readonly clients: number;
  readonly maxClients: number;
}

/** Who can log in to a Redis process, and how it logs in to its master. */
export interface Access {
  /** Each user's rules. */
  readonly users: ReadonlyMap<string, readonly string[]>;
  readonly masterauth: string | undefined;
}

type Command = readonly [string, ...(string | number)[]];

const CLOSE_CLIENTS: readonly Command[] = [
  ["client", "kill", "type", "normal"],
  ["client", "kill", "type", "pubsub"],
];

export class Connection {
  readonly #redis: Redis;
  readonly #hasTls: boolean;

  private constructor(redis: Redis, hasTls: boolean) {
    this.#redis = redis;
    this.#hasTls = hasTls;
  }

  /** The password proves that the server belongs to this cache, and its `syslog-ident` that it is this pod. */
  static async open(stream: Duplex, passwords: readonly string[], podUid: string): Promise<Connection> {
    const redis = new Redis({
      Connector: connectorOf(stream),
      lazyConnect: true,
      retryStrategy: () => null,
      enableOfflineQueue: false,
      enableReadyCheck: false,
      disableClientInfo: true,
      commandTimeout: TIMEOUT_MS,
      protocol: 2,
    });
    // Redis refuses a connection unasked, and the commands that follow would only say that it is closed.
    let refusal: Error | undefined;
    redis.on("error", (error) => {
      if (busyFrom(error)) refusal = error;
    });
    const connection = new Connection(redis, stream instanceof TLSSocket);
    try {
      await redis.connect();
      await connection.#logIn(passwords);
      const [, [, ident]] = (await connection.#send(["select", STAMP.db], ["config", "get", "syslog-ident"])) as [
        string,
        string[],
      ];
      if (ident !== podUid) throw new Error("another pod has its address");
      return connection;
    } catch (error) {
      throw refusal ?? error;
    }
  }

  /** Throws while Redis loads its data, when what it holds is not known yet. With a password, it logs in again too. */
  async inspect(password?: string): Promise<{ server: Server; usage: Usage; access: Access }> {
    const login: Command[] = password === undefined ? [] : [["auth", OPERATOR_USER, password]];
    const [text, [stamp], [, minReplicas], [, outputLimits], acl, [, masterauth]] = (await this.#send(
      ["info"],
      // Unlike GET, it does not fail if a client has put another type there.
      ["mget", STAMP.key],
      ["config", "get", "min-replicas-to-write"],
      ["config", "get", "client-output-buffer-limit"],
      ["acl", "list"],
      ["config", "get", "masterauth"],
      ...login,
    )) as [string, (string | null)[], string[], string[], string[], string[]];
    const info = (name: string): string | undefined => fieldIn(text, name);
    const role = info("role") === "master" ? "master" : info("master_port") === NOBODY[1] ? "detached" : "replica";
    const linked = info("master_link_status") === "up";
    const tls = info("master_port") === String(TLS_PORT);
    const silent = Number(linked ? info("master_last_io_seconds_ago") : info("master_link_down_since_seconds"));
    const [, epoch, beat] = stamp?.match(/^(\d+) (\d+)$/) ?? [];
    const bufferLimit = Number(outputLimits?.match(/(?:slave|replica) (\d+)/)?.[1]) || Infinity;
    // From Redis 7 on, the backlog is the first part of that buffer.
    const beyondBacklog = Number(info("mem_not_counted_for_evict"));
    const buffered = beyondBacklog > 0 ? Number(info("mem_total_replication_buffers") ?? beyondBacklog) : 0;
    const server: Server = {
      runId: info("run_id") ?? "",
      role,
      upstream:
        role === "replica"
          ? { address: info("master_host") ?? "", tls, linked, silentSeconds: silent < 0 ? Infinity : silent }
          : undefined,
      position:
        info("repl_backlog_active") === "1"
          ? { id: info("master_replid") ?? "", offset: Number(info("master_repl_offset")) }
          : undefined,
      stamp: epoch ? { epoch: Number(epoch), beat: Number(beat) } : undefined,
      empty: !/^db\d+:/m.test(text),
      minReplicas: Number(minReplicas),
      handingOver: info("master_failover_state") !== "no-failover",
      rewriting: info("aof_rewrite_in_progress") === "1" || info("aof_rewrite_scheduled") === "1",
      syncing: info("master_sync_in_progress") === "1",
      bufferFill: buffered / bufferLimit,
    };
    const policy = info("maxmemory_policy") ?? "";
    const usage = {
      memory: Number(info("used_memory")) - Number(info("mem_not_counted_for_evict")),
      maxMemory: Number(info("maxmemory")),
      evicts: policy.startsWith("allkeys") || (policy.startsWith("volatile") && /,expires=[1-9]/.test(text)),
      fileBytes: Number(info("aof_current_size") ?? 0),
      diskFailed: info("aof_last_write_status") === "err" || info("aof_last_bgrewrite_status") === "err",
      clients: Number(info("connected_clients")) + Number(info("connected_slaves")),
      maxClients: Number(info("maxclients")),
    };
    return { server, usage, access: { users: usersIn(acl), masterauth } };
  }

  async detach({ role, handingOver }: Server): Promise<void> {
    const abort: Command[] = handingOver ? [["failover", "abort"]] : [];
    // A replica's readers may stay.
    await this.#send(...abort, ["replicaof", ...NOBODY], ...(role === "master" || handingOver ? CLOSE_CLIENTS : []));
  }

  async follow(link: Link, { role }: Server): Promise<void> {
    await this.#send(
      ...this.#dialling(link),
      ["replicaof", ...endOf(link)],
      ...(role === "master" ? CLOSE_CLIENTS : []),
    );
  }

  /** The stamp goes in ahead of any client's write, and before there is a replica to satisfy `acks`. */
  async promote(stamp: Stamp, acks: number): Promise<void> {
    await this.#send(...CLOSE_CLIENTS, requiring(0), ["replicaof", "no", "one"], stamping(stamp), requiring(acks));
  }

  /** Redis pauses writes until the successor has them all, and then the two swap roles. It returns before that. */
  async handOver(link: Link): Promise<void> {
    await this.#send(...this.#dialling(link), ["failover", "to", ...endOf(link), "timeout", WRITE_PAUSE_MS]);
  }

  /** Throws whatever a client's write would get. SETNX changes nothing here, but is refused when memory is full. */
  async stamp(stamp: Stamp): Promise<void> {
    await this.#send(stamping(stamp), ["setnx", STAMP.key, `${stamp.epoch} ${stamp.beat}`]);
  }

  /** For a moment only, so that writes go on if the operator dies. */
  async holdWrites(): Promise<void> {
    await this.#send(["client", "pause", WRITE_PAUSE_MS, "write"]);
  }

  async requireAcks(acks: number): Promise<void> {
    await this.#send(requiring(acks));
  }

  async closeClients(): Promise<void> {
    await this.#send(...CLOSE_CLIENTS);
  }

  /** Closes up to `count` of the clients' connections, and returns how many. Those that wait for something go last. */
  async closeIdlestClients(count: number): Promise<number> {
    const [list] = (await this.#send(["client", "list"])) as [string];
    const clients = list
      .split("\n")
      .map((line) => Object.fromEntries(line.split(" ").map((field) => field.split("="))))
      .filter(({ user, flags }) => user === "default" && !/[MS]/.test(flags))
      .map(({ id, idle, flags }) => ({ id, idle: Number(idle), waits: Number(/[bP]/.test(flags)) }))
      .sort((a, b) => a.waits - b.waits || b.idle - a.idle)
      .slice(0, count);
    await this.#send(...clients.map(({ id }): Command => ["client", "kill", "id", id]));
    return clients.length;
  }

  /** A connection outlives the password that opened it, so those of the clients are closed. */
  async replaceClientUser(rules: readonly string[]): Promise<void> {
    await this.#send(...replacing("default", rules));
  }

  /** The new password goes in last, when nobody who had the former one is left to read it. */
  async replaceUsers(
    clients: readonly string[],
    operator: readonly string[],
    others: readonly string[],
    password: string,
  ): Promise<void> {
    await this.#send(
      ...replacing("default", clients),
      ...replacing(OPERATOR_USER, operator),
      ...others.map((name): Command => ["acl", "deluser", name]),
    );
    // One of them may have made another user at the last moment.
    const [acl] = (await this.#send(["acl", "list"])) as [string[]];
    if (acl.length > 2) throw new Error("it has a user that the operator did not make");
    await this.#send(["config", "set", "masterauth", password]);
  }

  async setting(key: string): Promise<string | undefined> {
    const [[, value]] = (await this.#send(["config", "get", key])) as [string[]];
    return value;
  }

  /** Returns Redis's objection to each setting that it did not take. */
  async set(settings: ReadonlyMap<string, string>): Promise<Map<string, string>> {
    if (settings.size === 0) return new Map();
    // From Redis 7 on, one command takes them all, or none.
    const [together] = await this.#try([["config", "set", ...[...settings].flat()]]);
    if (objectionIn(together) === undefined) return new Map();
    const results = await this.#try([...settings].map(([key, value]) => ["config", "set", key, value]));
    const objections = new Map<string, string>();
    for (const [index, key] of [...settings.keys()].entries()) {
      const objection = objectionIn(results[index]);
      if (objection !== undefined) objections.set(key, objection);
    }
    return objections;
  }

  /** Redis has one switch for every link that it opens. A server without TLS may not even know it. */
  #dialling({ tls }: Link): Command[] {
    return this.#hasTls ? [["config", "set", "tls-replication", tls ? "yes" : "no"]] : [];
  }

  async #logIn([password = "", ...others]: readonly string[]): Promise<void> {
    try {
      await this.#send(["auth", OPERATOR_USER, password]);
    } catch (error) {
      if (others.length === 0 || !(error as Error).message.startsWith("WRONGPASS")) throw error;
      await this.#logIn(others);
    }
  }

  async #send(...commands: readonly Command[]): Promise<unknown[]> {
    const results = await this.#try(commands);
    const failure = results.find((result) => result instanceof Error);
    if (failure) throw failure;
    return results;
  }

  /** Each command's reply or error. They go in one write, which Redis runs with no other client's command in between. */
  async #try(commands: readonly Command[]): Promise<unknown[]> {
    const pipeline = this.#redis.pipeline();
    for (const [name, ...args] of commands) pipeline.call(name, ...args);
    // A new error, since the driver's carries the command's arguments.
    return ((await pipeline.exec()) ?? []).map(([error, reply]) => (error ? new Error(error.message) : reply));
  }
}

/** Has the driver use a connection that is open already. */
function connectorOf(stream: Duplex): new () => AbstractConnector {
  return class extends AbstractConnector {
    constructor() {
      super(0);
    }

    async connect(): Promise<Socket> {
      return stream as Socket;
    }
  };
}

/** What an error of a connection says about a process that is alive, if anything. */
export function busyFrom(error: Error): Busy | undefined {
  if (error instanceof HandshakeError) return error.fault === "untrusted" ? undefined : error.fault;
  const { message } = error;
  if (message.startsWith("BUSY ")) return "script";
  if (message.includes("max number of clients")) return "clients";
  return message === "Command timed out" ? "command" : undefined;
}

/** INFO has some 200 lines, and to look up the few that matter costs far less than to split them all. */
function fieldIn(info: string, name: string): string | undefined {
  const line = info.indexOf(`\n${name}:`);
  return line < 0 ? undefined : info.slice(line + name.length + 2, info.indexOf("\r", line));
}

/** Throws any error that is not Redis's objection to a setting. */
function objectionIn(result: unknown): string | undefined {
  if (!(result instanceof Error)) return undefined;
  if (result.message.startsWith("ERR ")) return result.message.slice(4);
  throw result;
}

function endOf({ address, tls }: Link): [string, number] {
  return [address, tls ? TLS_PORT : PORT];
}

function usersIn(acl: readonly string[]): Access["users"] {
  return new Map(acl.map((line) => line.split(" ")).map(([, name = "", ...rules]) => [name, rules]));
}

function replacing(user: string, rules: readonly string[]): Command[] {
  return [
    ["acl", "setuser", user, "reset", ...rules],
    ["client", "kill", "user", user],
  ];
}

function stamping({ epoch, beat }: Stamp): Command {
  return ["eval", WRITE_STAMP, 1, STAMP.key, `${epoch} ${beat}`];
}

function requiring(acks: number): Command {
  return ["config", "set", "min-replicas-to-write", acks];
}
