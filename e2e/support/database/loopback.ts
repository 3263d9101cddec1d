// Servers on loopback, for tests that need no pod. The operator's own code sets them up, and the two containers of a
// backup's Job run as two processes. The programs are fetched on import, while there is still a network.
import { mkdtemp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { eventually } from "trimtab/testing";
import { engineScript } from "../../../operators/database/src/backup/scripts.ts";
import { TASK_VARIABLE, type Task } from "../../../operators/database/src/backup/task.ts";
import { syncContents } from "../../../operators/database/src/contents.ts";
import type { Engine, Role } from "../../../operators/database/src/database.ts";
import { ADMIN_USER } from "../../../operators/database/src/names.ts";
import { freePort } from "../../../src/testing/control-plane/ports.ts";
import { run } from "../../../src/testing/control-plane/run.ts";
import { kill, spawnTethered } from "../../../src/testing/control-plane/tether.ts";
import { cached, condaInstall } from "../../harness/packages.ts";
import { ROOT } from "../../harness/paths.ts";
import { VERSIONS } from "./images.ts";

const PACKAGES = [
  `postgresql=${VERSIONS.postgres}`,
  `mysql-server=${VERSIONS.mysql}`,
  `mysql-client=${VERSIONS.mysql}`,
  "seaweedfs=4.18",
];
const prefix = await cached("loopback", PACKAGES, (folder, home) => condaInstall(folder, PACKAGES, home));
export const PATH = `${join(prefix, "bin")}:${process.env.PATH}`;
export const PROGRAM = join(ROOT, "operators/database/dist/database-backup.mjs");
export const HOST = "127.0.0.1";
export const PASSWORD = "secret";

/** PostgreSQL refuses root, and no other user can read root's cache. */
export function program(name: string, ...args: string[]): [string, string[]] {
  return ["unshare", ["--user", "--map-user=1000", "--map-group=1000", join(prefix, "bin", name), ...args]];
}

const MYSQL_OPTIONS =
  `--no-defaults --innodb-buffer-pool-size=64M --innodb-redo-log-capacity=32M --performance-schema=off
  --innodb-flush-method=nosync --innodb-doublewrite=off --skip-log-bin --mysqlx=off --skip-name-resolve`.split(/\s+/);
const MYSQL_ADMIN = `CREATE USER ${ADMIN_USER} IDENTIFIED BY '${PASSWORD}';
  GRANT ALL ON *.* TO ${ADMIN_USER} WITH GRANT OPTION;\nDROP USER root@localhost;`;

const ENGINES = {
  postgres: {
    init: `initdb -U ${ADMIN_USER} --pwfile=file --auth=scram-sha-256 --no-sync --no-locale --encoding=UTF8 --wal-segsize=1 data`,
    file: PASSWORD,
    serve: (data: string, port: number) =>
      program("postgres", "-D", data, "-k", "", "-h", HOST, "-p", `${port}`, "--fsync=off", "--timezone=UTC"),
    client: "psql --no-psqlrc -qAt --set=ON_ERROR_STOP=1",
  },
  mysql: {
    init: `mysqld ${MYSQL_OPTIONS.join(" ")} --initialize-insecure --datadir="$PWD/data" --init-file="$PWD/file"`,
    file: MYSQL_ADMIN,
    serve: (data: string, port: number) =>
      program(
        "mysqld",
        ...MYSQL_OPTIONS,
        `--datadir=${data}`,
        `--socket=${data}.sock`,
        `--bind-address=${HOST}`,
        `--port=${port}`,
      ),
    client: `mysql --no-defaults --user="$ADMIN" --database="$DB_NAME" --get-server-public-key --default-character-set=utf8mb4 \
      --binary-mode --comments -rBN`,
  },
};

export interface Spec {
  readonly databaseName: string;
  readonly users: Readonly<Record<string, Role>>;
}

export type LoopbackServer = Awaited<ReturnType<Loopback["start"]>>;
export type Loopback = ReturnType<typeof loopbackIn>;

/** `store` holds the variables with which the Job's program reaches the store. */
export function loopbackIn(scratch: string, store: Readonly<Record<string, string>>) {
  const newFolder = () => mkdtemp(join(scratch, "work-"));
  const sh = (folder: string, script: string, env: object = {}, input?: string) =>
    run("env", ["--chdir", folder, "sh", "-ec", script], { env: { PATH, ...env }, input });
  const templates: Partial<Record<Engine, Promise<string>>> = {};
  async function initialize(engine: Engine) {
    const folder = await newFolder();
    const { init, file } = ENGINES[engine];
    await sh(folder, `cat >file; unshare --user --map-user=1000 --map-group=1000 ${init}`, {}, `${file}\n`);
    return join(folder, "data");
  }

  /** Resolves with the last words of the store container. `script` stands in for the engine container's. */
  async function runJob(task: Task, env: object = {}, script = engineScript(task)) {
    const folder = await newFolder();
    const variables = {
      ...store,
      ...env,
      [TASK_VARIABLE]: JSON.stringify(task),
      AWS_EC2_METADATA_DISABLED: "true",
      NODE_NO_WARNINGS: "1",
    };
    const ends = await Promise.allSettled([
      sh(folder, script, env),
      sh(folder, `exec '${process.execPath}' '${PROGRAM}' words`, variables),
    ]);
    const failures = ends.flatMap((end) => (end.status === "rejected" ? [end.reason.message] : []));
    if (failures.length > 0) throw new Error(failures.join("\n"));
    return readFile(join(folder, "words"), "utf8");
  }

  /** `fill` makes the folder `data` in the one that it is given, in place of a new server's. */
  async function start(engine: Engine, databaseName: string, fill?: (folder: string) => Promise<unknown>) {
    templates[engine] ??= initialize(engine);
    const [folder, port] = [await newFolder(), await freePort()];
    await (fill ? fill(folder) : run("cp", ["--archive", await templates[engine], join(folder, "data")]));
    const child = spawnTethered(...ENGINES[engine].serve(join(folder, "data"), port), {
      stdio: ["ignore", "ignore", "ignore"],
    });
    const libpq = { PGHOST: HOST, PGPORT: port, PGUSER: ADMIN_USER, PGPASSWORD: PASSWORD };
    const job = { ...libpq, DB_HOST: HOST, DB_PORT: port, DB_NAME: databaseName, DB_PASSWORD: PASSWORD };
    const envOf = (user: string, database: string) => ({
      ...{
        PGHOST: HOST,
        PGPORT: port,
        PGUSER: user,
        PGPASSWORD: PASSWORD,
        PGDATABASE: database,
        PGCLIENTENCODING: "UTF8",
      },
      ...{ MYSQL_HOST: HOST, MYSQL_TCP_PORT: port, ADMIN: user, MYSQL_PWD: PASSWORD, DB_NAME: database },
    });
    const sql = async (text: string, user = ADMIN_USER, database = databaseName) =>
      (await sh(folder, ENGINES[engine].client, envOf(user, database), text)).trim();
    await eventually(() => sql("SELECT 1", ADMIN_USER, engine), { timeout: "2m", interval: 200 });
    const common = { engine, version: VERSIONS[engine], databaseName };

    return {
      engine,
      databaseName,
      folder,
      port,
      sql,
      /** Runs commands in `folder` as the operator's account, with the variables that the manual names. */
      sh: (script: string, database = databaseName) => sh(folder, script, envOf(ADMIN_USER, database)),
      backUp: (path: string, step: "backup" | "final" = "backup") =>
        runJob({ ...common, do: step, path, time: "", retentionDays: 7 }, job),
      /** One reconcile of what is inside the server. Its restore loads each of `paths`, as successive attempts do. */
      reconcile(users: Spec["users"], ...paths: string[]) {
        return this.reconcileWith({}, users, ...paths);
      },
      /** The same, with more fields in the spec. */
      async reconcileWith(fields: object, users: Spec["users"], ...paths: string[]) {
        const conditions: Record<string, object> = {};
        const events: string[] = [];
        const ctx = {
          status: {},
          signal: new AbortController().signal,
          condition: (type: string, status: boolean, reason: string, message: string) => {
            conditions[type] = { status, reason, message };
          },
          event: (reason: string, message: string) => events.push(`${reason}: ${message}`),
          removeCondition() {},
          requeueAfter() {},
        };
        const restoreFrom = paths.length > 0 ? { path: paths.at(-1) } : undefined;
        const spec = {
          ...common,
          instanceSize: "small",
          storageGB: 1,
          restoreFrom,
          backup: { enabled: false },
          ...fields,
        };
        const restore = async () => {
          for (const path of paths) await runJob({ ...common, do: "restore", path }, job);
        };
        const accounts = Object.entries(users).map(([username, role]) => ({ username, role, password: PASSWORD }));
        const { working, pending, refused } = await syncContents(
          { database: { metadata: { name: "db" }, spec }, ctx } as never,
          {
            provider: { restore },
            instance: { route: async () => ({ host: HOST, port }) },
            password: PASSWORD,
            users: { accounts },
          } as never,
        );
        if (!working || pending || refused) throw new Error(JSON.stringify({ pending, refused }));
        return { conditions, events };
      },
      [Symbol.asyncDispose]: () => kill(child),
    };
  }

  return { start, runJob, sh };
}
