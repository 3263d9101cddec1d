// What counts as news to a primary's guard. It needs a server but no pod, so it runs on loopback.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import pg from "pg";
import { eventually } from "trimtab/testing";
import { expect, test } from "vitest";
import { parseGuard } from "../operators/database/src/in-cluster/gauges.ts";
import { renewLease } from "../operators/database/src/in-cluster/inspect.ts";
import { GUARD } from "../operators/database/src/in-cluster/scripts/guard.ts";
import { freePort } from "../src/testing/control-plane/ports.ts";
import { kill, spawnTethered, tetheredFolder } from "../src/testing/control-plane/tether.ts";
import { program } from "./support/database/loopback.ts";

const PRIMARY = `${GUARD}
set -u
say() { :; }
here() { psql -XAtq -h "$RUN" "$@"; }
DATA=$RUN/data GAUGES=$RUN/gauges
initdb --no-sync --no-locale --wal-segsize=1 -U "$PGUSER" "$DATA" || exit 1
printf '%s trust\\n' 'local all all' 'local replication all' 'host all all all' > "$RULES"
echo 'CREATE USER app' | postgres --single -D "$DATA" postgres
open_up
watch_server | guard &
exec postgres -D "$DATA" -k "$RUN" -h 127.0.0.1 -c hba_file="$HBA" -c trimtab.mode=sync \\
  -c synchronous_standby_names='ANY 1 (timeline_1)'`;

const until = <T>(check: () => Promise<T>) => eventually(check, { timeout: "60s", interval: 100 });

test("a primary serves while it hears from the operator, a copy or a standby, and not from an archiver", async (t) => {
  const [folder, port] = [await tetheredFolder(), await freePort()];
  t.onTestFinished(() => folder.remove());
  const RUN = folder.path;
  const [unshare, args] = program("postgres");
  const PATH = `${dirname(args.pop() ?? "")}:${process.env.PATH}`;
  const env = { PATH, RUN, PORT: `${port}`, PGPORT: `${port}`, PGUSER: "admin", PGDATABASE: "postgres" };
  function start(...command: string[]) {
    const child = spawnTethered(unshare, [...args, ...command], { env, stdio: ["ignore", "ignore", "ignore"] });
    t.onTestFinished(() => kill(child));
    return child;
  }
  async function peer(name: string) {
    await mkdir(join(RUN, name));
    return start(
      "pg_receivewal",
      "-h",
      RUN,
      "-s",
      "1",
      "--synchronous",
      "-D",
      join(RUN, name),
      "-d",
      `application_name=${name}`,
    );
  }
  async function login(user: string) {
    const client = new pg.Client({ host: "127.0.0.1", port, user, database: "postgres" });
    client.on("error", () => {});
    await client.connect();
    t.onTestFinished(() => void client.end());
    return client;
  }
  const gauges = join(RUN, "gauges");
  const guard = async () => parseGuard(await readFile(join(gauges, "guard"), "utf8"));
  const shuts = async () => {
    await until(async () => expect(await guard()).toMatchObject({ shut: true }));
    await until(() => expect(login("app")).rejects.toThrow("pg_hba.conf"));
  };

  await writeFile(join(RUN, "primary.sh"), PRIMARY);
  start("sh", join(RUN, "primary.sh"));
  const admin = await until(() => login("admin"));
  await peer("archiver");
  await until(
    async () => (await admin.query("SELECT FROM pg_stat_replication WHERE reply_time > 'epoch'")).rowCount === 1,
  );

  const session = await until(() => renewLease(admin, gauges).then(() => login("app")));
  await expect(session.query("SELECT pg_sleep(100)")).rejects.toThrow(/terminat/);
  await shuts();

  const copy = await peer("trimtab_copy");
  await until(() => login("app"));
  await kill(copy);
  await shuts();

  await until(() => renewLease(admin, gauges).then(() => login("app")));
  await shuts();
  await peer("timeline_1");
  await until(() => login("app"));
});
