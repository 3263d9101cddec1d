// How many seconds of commits a PostgreSQL Database loses with every volume. It runs on the real node.
import { PersistentVolumeClaim, Pod } from "trimtab/kinds";
import { expect } from "vitest";
import { startArchived } from "../e2e/support/database/recovery.ts";
import { PODS, serversOf, USERS, WRITER_IMAGE } from "../e2e/support/database/servers.ts";
import { backupTest } from "../e2e/support/database/store.ts";

const GOAL_SECONDS = 60;
const LAST = "SELECT count(*), extract(epoch FROM max(began)) FROM commits";

backupTest(WRITER_IMAGE)(
  "the end of the archive is close to the last commit",
  { timeout: 900_000 },
  async ({ databases, store, client, kubectl }) => {
    const { db, writer } = await startArchived({ databases, store, client, kubectl });
    await writer.writes();
    const primary = await db.primary();
    for (const pod of PODS) await client.delete(PersistentVolumeClaim, `data-${pod}`);
    // It would store what it has when the server goes. So it is cut off first, and the time until then counts as lost.
    const [archiver] = await client.list(Pod, { labels: { "app.kubernetes.io/component": "archiver" } });
    await db.rewire(archiver?.metadata.name ?? "", "ip link set eth0 down");
    const [written = 0, lostAt = 0] = (await db.sql(primary, LAST)).split("|").map(Number);
    await Promise.all(PODS.map((pod) => db.kill(pod)));
    const { status } = await db.reaches("DataLost");

    const began = performance.now();
    const restoreFrom = { path: status?.recoveryWindow?.path, credentialsSecret: "store" };
    const spec = {
      engine: "postgres",
      highAvailability: true,
      users: USERS,
      backup: store.backup,
      restoreFrom,
    } as const;
    const copy = serversOf({ client, kubectl }, await databases.start(spec, "copy"));
    const seconds = (performance.now() - began) / 1000;
    const [restored = 0, restoredTo = 0] = (await copy.sql(await copy.primary(), LAST)).split("|").map(Number);
    await copy.has("WalArchived", { status: "True" });

    console.log(
      `Missing: ${(lostAt - restoredTo).toFixed(1)} s, ${written - restored} of ${written} commits. Goal: ${GOAL_SECONDS} s.`,
    );
    console.log(`Three new pods were Ready after ${seconds.toFixed(0)} s.`);
    expect(restored).toBeGreaterThan(0);
    expect(lostAt - restoredTo).toBeLessThanOrEqual(GOAL_SECONDS);
  },
);
