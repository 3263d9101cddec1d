// The archiver and a recovery's Job as processes on loopback, with a port that stands in for the Service.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { eventually } from "trimtab/testing";
import { expect } from "vitest";
import type { Report } from "../../../operators/database/src/archive/report.ts";
import { engineScript } from "../../../operators/database/src/backup/scripts.ts";
import { type Archiving, TASK_VARIABLE } from "../../../operators/database/src/backup/task.ts";
import { ADMIN_USER } from "../../../operators/database/src/names.ts";
import { freePort } from "../../../src/testing/control-plane/ports.ts";
import { kill, spawnTethered } from "../../../src/testing/control-plane/tether.ts";
import { VERSIONS } from "./images.ts";
import { HOST, type Loopback, type LoopbackServer, PASSWORD, PROGRAM } from "./loopback.ts";

export async function startArchiver(
  first: LoopbackServer,
  path: string,
  store: object,
  settings: Partial<Archiving> = {},
) {
  let primary = first;
  const sockets = new Set<Socket>();
  const service = createServer((client) => {
    const server = connect(primary.port, HOST);
    for (const [from, to] of [
      [client, server],
      [server, client],
    ] as const) {
      sockets.add(from);
      from.on("error", () => to.destroy()).pipe(to);
    }
  });
  await once(service.listen(0, HOST), "listening");
  const task: Archiving = {
    ...{ do: "archive", path, host: HOST, port: await freePort() },
    ...{ markEveryMs: 300, baseEveryMs: 3_600_000, retentionMs: 3_600_000, ...settings },
  };
  const libpq = {
    PGHOST: HOST,
    PGPORT: `${(service.address() as AddressInfo).port}`,
    PGUSER: ADMIN_USER,
    PGPASSWORD: PASSWORD,
  };
  const env = {
    ...store,
    ...libpq,
    [TASK_VARIABLE]: JSON.stringify(task),
    AWS_EC2_METADATA_DISABLED: "true",
    NODE_NO_WARNINGS: "1",
  };
  const child = spawnTethered(process.execPath, [PROGRAM], { env, stdio: ["ignore", "ignore", "inherit"] });
  const report = async (announced = "") =>
    (await (await fetch(`http://${HOST}:${task.port}/?announced=${announced}`)).json()) as Report;
  const until = (check: (report: Report) => void, announced?: string) =>
    eventually(
      async () => {
        const seen = await report(announced);
        check(seen);
        return seen as Report & { window: { from: string; to: string } };
      },
      { timeout: "90s", interval: 100 },
    );
  return {
    until,
    peakMegabytes: async () =>
      Number(/VmHWM:\s+(\d+)/.exec(await readFile(`/proc/${child.pid}/status`, "utf8"))?.[1]) / 1024,
    /** Waits until every commit so far can be restored, and gives this moment. */
    async covers() {
      const now = Date.now() + 1;
      await until((seen) =>
        expect(seen.holds && Date.parse(seen.window?.to ?? "") >= now, JSON.stringify(seen)).toBe(true),
      );
      return new Date(now).toISOString();
    },
    leadTo(server: LoopbackServer) {
      primary = server;
      for (const socket of sockets) socket.destroy();
    },
    async [Symbol.asyncDispose]() {
      await kill(child);
      service.close();
    },
  };
}

/** Runs the Job, and starts a server on what that leaves. */
export function recovered(
  loopback: Loopback,
  from: { path: string; time?: string; version?: string },
  databaseName = "app",
) {
  const task = { do: "recover", engine: "postgres", version: VERSIONS.postgres, databaseName, ...from } as const;
  return loopback.start("postgres", databaseName, (VOLUME) => {
    const env = { VOLUME, VERSION: task.version, DB_NAME: databaseName, PGPASSWORD: PASSWORD };
    return loopback.runJob(task, env, `exec ${UNPRIVILEGED} sh -c '${engineScript(task).replaceAll("'", `'"'"'`)}'`);
  });
}

export const UNPRIVILEGED = "unshare --user --map-user=1000 --map-group=1000";
