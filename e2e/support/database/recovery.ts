// Three PostgreSQL pods with an archive, under a stream of numbered commits.
import type { Scene } from "../../harness/test.ts";
import type { Databases } from "./database.ts";
import { serversOf, USERS } from "./servers.ts";
import type { Store } from "./store.ts";

/** With every digit, in the form of `restoreFrom.time`. */
export const timeOf = (column: string) => `to_char(${column} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"')`;

export async function startArchived({
  databases,
  store,
  ...scene
}: Pick<Scene, "client" | "kubectl"> & { databases: Databases; store: Store }) {
  await databases.setPassword("app", "secret");
  const spec = { engine: "postgres", highAvailability: true, users: USERS, backup: store.backup } as const;
  const db = serversOf(scene, await databases.start(spec));
  await db.sql(
    await db.primary(),
    "SET ROLE trimtab_owner; CREATE TABLE commits (n int PRIMARY KEY, began timestamptz DEFAULT clock_timestamp())",
  );
  const [writer] = await Promise.all([db.startWriter(), db.has("WalArchived", { status: "True" })]);
  return { db, writer };
}
