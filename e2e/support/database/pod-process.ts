// A server's pod as a plain process: its own script, with folders for its volumes. The test gives the orders.
import type { ChildProcess } from "node:child_process";
import { mkdir, mkdtemp, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { eventually } from "trimtab/testing";
import { expect } from "vitest";
import type { Database } from "../../../operators/database/src/database.ts";
import { type Command, formatOrder } from "../../../operators/database/src/in-cluster/orders.ts";
import { liveFilesOf, startUpFilesOf } from "../../../operators/database/src/in-cluster/settings.ts";
import { ADMIN_USER } from "../../../operators/database/src/names.ts";
import { parseTuning } from "../../../operators/database/src/tuning/progress.ts";
import { sizeOf } from "../../../operators/database/src/tuning/size.ts";
import { run } from "../../../src/testing/control-plane/run.ts";
import { hasExited, kill, spawnTethered } from "../../../src/testing/control-plane/tether.ts";
import { VERSIONS } from "./images.ts";
import { PASSWORD, PATH } from "./loopback.ts";

type Spec = Partial<Database["spec"]> & Pick<Database["spec"], "engine">;
export type PodProcess = Awaited<ReturnType<typeof startPodProcess>>;

/** Pods of one Database share a port, and each has a loopback address. */
export async function startPodProcess(scratch: string, first: Spec, port: number, address = "127.0.0.1") {
  const { engine } = first;
  const root = await mkdtemp(join(scratch, "pod-"));
  const folders = { VOLUME: join(root, "volume"), CONFIG: join(root, "config"), RUN: join(root, "run") };
  for (const folder of Object.values(folders)) await mkdir(folder);
  let spec = { instanceSize: "small", storageGB: 1, backup: { enabled: false }, ...first } as Database["spec"];
  let child: ChildProcess;
  let log = "";
  let orders = 0;

  async function mount(files: Record<string, string>) {
    for (const [name, text] of Object.entries(files)) {
      await writeFile(join(root, "next"), text.replace("listen_addresses = '*'", `listen_addresses = '${address}'`));
      await rename(join(root, "next"), join(folders.CONFIG, name));
    }
  }
  async function start() {
    const files = startUpFilesOf(spec);
    if (engine === "mysql") files["my.cnf"] += `bind-address = ${address}\n`;
    await mount({ ...files, ...liveFilesOf(spec), password: PASSWORD, order: "" });
    const env = {
      ...{ ...folders, PATH, ADMIN_USER, REPORT: join(root, "report"), POD_UID: address },
      ...{ ENGINE: engine, VERSION: VERSIONS[engine], PORT: `${port}`, MEGABYTES: `${sizeOf(spec).megabytes}` },
    };
    const user = ["--user", "--map-user=1000", "--map-group=1000"];
    child = spawnTethered("unshare", [...user, "sh", join(folders.CONFIG, "server.sh")], {
      env,
      stdio: ["ignore", "ignore", "pipe"],
    });
    child.stderr?.on("data", (text) => (log += text));
  }
  const until = <T>(check: () => Promise<T>) =>
    eventually(check, { timeout: "90s", interval: 200 }).catch((error) => {
      throw new Error(`${error.message}\nThe pod's log:\n${log.slice(-4000)}`);
    });
  const client =
    engine === "postgres"
      ? `psql -XAtq -v ON_ERROR_STOP=1 -h ${folders.RUN} -p ${port} -U ${ADMIN_USER} -c`
      : `mysql --no-defaults --socket=${folders.RUN}/mysql.sock --user=${ADMIN_USER} -rBNe`;
  const sql = async (text: string, database: string = engine) =>
    (await run("env", [...client.split(" "), text, database], { env: { PATH, MYSQL_PWD: PASSWORD } })).trim();

  await start();
  return {
    address,
    sql,
    log: () => log,
    spec: () => spec,
    isRunning: () => !hasExited(child),
    /** Waits until a query gives this. */
    answers: (text: string, expected: string) => until(async () => expect(await sql(text)).toBe(expected)),
    /** Waits until the pod says this of its parameters. */
    reports: (expected: object) =>
      until(async () => {
        const tuning = parseTuning(await readFile(join(folders.RUN, "gauges/parameters"), "utf8"));
        expect(tuning).toMatchObject(expected);
        return tuning;
      }),
    order: (command: Command) => mount({ order: `${formatOrder(++orders, command)}\n` }),
    async change(changes: Partial<Spec>) {
      spec = { ...spec, ...changes };
      await mount(liveFilesOf(spec));
    },
    /** As when the pod is deleted: only the volume stays. */
    async replace() {
      await kill(child, "SIGTERM");
      await rm(folders.RUN, { recursive: true });
      await mkdir(folders.RUN);
      await start();
    },
    [Symbol.asyncDispose]: () => kill(child, "SIGTERM"),
  };
}
