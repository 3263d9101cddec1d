// A server that answers the operator as a healthy Redis would. It has roles, users, settings and the stamp, and no data.
import { hash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import { createServer as createTlsServer } from "node:tls";
import { PORT, TLS_PORT } from "../../operators/rediscache/src/names.ts";

type Reply = string | number | null | Error | readonly Reply[];

/** A real INFO has about 200 lines, and the operator pays for those that it has no use for. */
const OTHER_INFO = Array.from({ length: 90 }, (_, index) => `some_other_counter_${index}:${index * 37}`);

const standIns = new Map<string, StandIn>();

export class StandIn {
  /** How often it has been asked for its state, been sent a setting, and taken a stamp. */
  readonly counts = { info: 0, set: 0, stamp: 0 };
  readonly #runId = randomBytes(20).toString("hex");
  readonly #users = new Map<string, string[]>();
  readonly #settings: Map<string, string>;
  /** Undefined in a master. */
  #upstream: { host: string; port: string } | undefined = { host: "127.0.0.1", port: "0" };
  #stamp: string | null = null;

  private constructor(podUid: string, usersFile: string) {
    for (const [, name = "", rules = ""] of usersFile.matchAll(/^user (\S+) (.*)$/gm))
      this.#users.set(name, rules.split(" "));
    const masterauth = /^masterauth "(.*)"$/m.exec(usersFile)?.[1]?.replaceAll("\\x", "") ?? "";
    this.#settings = new Map([
      ["syslog-ident", podUid],
      ["masterauth", Buffer.from(masterauth, "hex").toString()],
      ["min-replicas-to-write", "0"],
      ["maxmemory", "0"],
      ["maxmemory-policy", "noeviction"],
      ["client-output-buffer-limit", "normal 0 0 0 slave 268435456 67108864 60 pubsub 33554432 8388608 60"],
    ]);
  }

  /** It lasts as long as this process. */
  static async start(
    host: string,
    podUid: string,
    usersFile: string,
    tls?: { cert?: string; key?: string },
  ): Promise<StandIn> {
    const standIn = new StandIn(podUid, usersFile);
    standIns.set(host, standIn);
    const serve = (socket: Socket): void => standIn.#serve(socket);
    const server = tls ? createTlsServer({ noDelay: true, ...tls }, serve) : createServer({ noDelay: true }, serve);
    await once(server.listen(tls ? TLS_PORT : PORT, host).unref(), "listening");
    return standIn;
  }

  #serve(socket: Socket): void {
    let unread = "";
    let isLoggedIn = false;
    socket.setEncoding("latin1").on("error", () => {});
    socket.on("data", (text) => {
      const { commands, rest } = parse(unread + text);
      unread = rest;
      const replies = commands.map(([name = "", ...args]) => {
        if (name !== "auth") return isLoggedIn ? this.#answer(name, args) : new Error("NOAUTH Log in first.");
        if (!this.#users.get(args[0] ?? "")?.includes(`#${hash("sha256", args[1] ?? "")}`))
          return new Error("WRONGPASS The password is wrong.");
        isLoggedIn = true;
        return "OK";
      });
      socket.write(replies.map(encode).join(""), "latin1");
    });
  }

  #answer(name: string, args: readonly string[]): Reply {
    const [first = "", second = "", ...others] = args;
    switch (name === "config" || name === "acl" || name === "client" ? `${name} ${first}` : name) {
      case "info":
        this.counts.info++;
        return this.#info();
      case "get":
        return (this.#master() ?? this).#stamp;
      case "mget":
        return [(this.#master() ?? this).#stamp];
      case "eval":
        if (this.#upstream) return new Error("READONLY This is a replica.");
        this.counts.stamp++;
        this.#stamp = args.at(-1) ?? null;
        return "OK";
      case "replicaof":
        this.#upstream = first === "no" ? undefined : { host: first, port: second };
        return "OK";
      case "config get":
        return [second, this.#settings.get(second) ?? "0"];
      case "config set":
        for (let at = 1; at < args.length; at += 2) {
          this.counts.set++;
          this.#settings.set(args[at] ?? "", args[at + 1] ?? "");
        }
        return "OK";
      case "acl list":
        return [...this.#users].map(([user, rules]) => `user ${user} ${rules.join(" ")}`);
      case "acl setuser":
        this.#users.set(second, ["on", ...others.filter((rule) => !/^(on|reset.*)$/.test(rule))]);
        return "OK";
      case "select":
        return "OK";
      case "setnx":
      case "client kill":
        return 0;
      default:
        return new Error(`ERR The stand-in does not know ${name} ${first}.`);
    }
  }

  #master(): StandIn | undefined {
    return this.#upstream ? standIns.get(this.#upstream.host) : this;
  }

  #info(): string {
    const master = this.#master();
    const fields = {
      run_id: this.#runId,
      connected_clients: 5,
      maxclients: 10_000,
      used_memory: 2_000_000,
      maxmemory: this.#settings.get("maxmemory"),
      maxmemory_policy: this.#settings.get("maxmemory-policy"),
      mem_not_counted_for_evict: 0,
      role: this.#upstream ? "slave" : "master",
      ...(this.#upstream && {
        master_host: this.#upstream.host,
        master_port: this.#upstream.port,
        master_link_status: master ? "up" : "down",
        master_last_io_seconds_ago: 0,
      }),
      connected_slaves: this.#upstream ? 0 : 2,
      master_failover_state: "no-failover",
      master_replid: (master ?? this).#runId,
      master_repl_offset: 0,
      repl_backlog_active: master ? 1 : 0,
    };
    const lines = Object.entries(fields).map((field) => field.join(":"));
    return [...OTHER_INFO, ...lines, ...OTHER_INFO, ""].join("\r\n");
  }
}

/** The whole commands at the start of the text. No argument that the operator sends here has a line break. */
function parse(text: string): { commands: string[][]; rest: string } {
  const lines = text.split("\r\n");
  const commands: string[][] = [];
  for (;;) {
    const length = 1 + 2 * Number(lines[0]?.slice(1));
    if (!(length < lines.length)) return { commands, rest: lines.join("\r\n") };
    commands.push(lines.splice(0, length).filter((_, index) => index > 0 && index % 2 === 0));
  }
}

function encode(reply: Reply): string {
  if (reply === null) return "$-1\r\n";
  if (reply instanceof Error) return `-${reply.message}\r\n`;
  if (typeof reply === "number") return `:${reply}\r\n`;
  if (typeof reply === "string") return reply === "OK" ? "+OK\r\n" : `$${reply.length}\r\n${reply}\r\n`;
  return `*${reply.length}\r\n${reply.map(encode).join("")}`;
}
