// Extensions, and ordinary dumps that an admin loads. These tests need servers but no pods, so they run on loopback.
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type TetheredFolder, tetheredFolder } from "../src/testing/control-plane/tether.ts";
import { ROOT } from "./harness/paths.ts";
import { type LockedStore, startLockedStore } from "./support/database/locked-store.ts";
import { type Loopback, loopbackIn } from "./support/database/loopback.ts";

const USERS = { app: "admin", reader: "readonly" } as const;
const [SCHEMA, ROWS] = ["dump", "rows"].map((name) => join(ROOT, `e2e/support/database/ordinary-${name}.sql`));
const LOAD = `PGUSER=app sh ${join(ROOT, "operators/database/load-dump.sh")}`;

let scratch: TetheredFolder;
let store: LockedStore;
let loopback: Loopback;
beforeAll(async () => {
  scratch = await tetheredFolder();
  store = await startLockedStore(scratch.path);
  loopback = loopbackIn(scratch.path, store.variables);
});
afterAll(async () => {
  await store?.stop();
  await scratch.remove();
});

test("an extension whose library does not load holds up neither the users nor the other extensions", async () => {
  await using server = await loopback.start("postgres", "shop");
  await server.reconcile({});
  await server.sql(`CREATE FUNCTION lacks() RETURNS event_trigger LANGUAGE plpgsql SECURITY DEFINER
    AS 'BEGIN IF current_query() ~ ''hstore'' THEN LOAD ''absent''; END IF; END';
    CREATE EVENT TRIGGER lacks ON ddl_command_start EXECUTE FUNCTION lacks()`);
  await expect(server.reconcileWith({ extensions: ["hstore", "citext"] }, USERS)).rejects.toThrow(
    /ExtensionFailed.*hstore: could not access file/,
  );
  expect(await server.sql("SELECT 'A'::citext = 'a'", "reader")).toBe("t");
});

test("extensions are created, outlast their place in the list, and come back from a backup", async () => {
  await using server = await loopback.start("postgres", "shop");
  const extensions = ["citext", "missing", "earthdistance", "pg_stat_statements"];
  await expect(server.reconcileWith({ extensions }, USERS)).rejects.toThrow(
    /"missing: It is not among the server's extensions."/,
  );
  const INSTALLED =
    "SELECT extname, extowner::regrole FROM pg_extension WHERE extnamespace = 'public'::regnamespace ORDER BY 1";
  const installed =
    "citext|trimtab_owner\ncube|trimtab_owner\nearthdistance|trimtab_admin\npg_stat_statements|trimtab_admin";
  expect(await server.sql(INSTALLED)).toBe(installed);
  await server.sql("CREATE TABLE towns AS SELECT 'Oslo'::citext AS name, ll_to_earth(60, 11)::cube AS place", "app");
  const MAY = `SELECT pg_has_role('pg_read_all_stats', 'USAGE'), has_function_privilege(to_regproc('pg_stat_statements_reset'), 'EXECUTE')`;
  expect([await server.sql(MAY, "app"), await server.sql(MAY, "reader")]).toEqual(["t|t", "f|f"]);
  await expect(server.reconcileWith({ extensions: ["pg_stat_statements"] }, USERS)).rejects.toThrow("LibraryNotLoaded");

  const path = store.pathOf("extensions");
  await server.backUp(path);
  await server.reconcile(USERS);
  expect(await server.sql(MAY, "app")).toBe("f|t");
  await using copy = await loopback.start("postgres", "copy");
  await copy.reconcile(USERS, path);
  for (const each of [server, copy]) {
    expect(await each.sql(INSTALLED)).toBe(installed);
    expect(await each.sql("SELECT name FROM towns WHERE name = 'OSLO'", "reader")).toBe("Oslo");
  }
});

test("an admin loads an ordinary dump with load-dump.sh, wholly or not at all", async () => {
  await using server = await loopback.start("postgres", "shop");
  await server.reconcile(USERS);
  await server.sql("CREATE EXTENSION pg_stat_statements SCHEMA public");
  await expect(server.sh(`PGUSER=app psql -1 -v ON_ERROR_STOP=1 -f ${SCHEMA}`)).rejects.toThrow("ERROR");
  await expect(server.sh(`head -n 6 ${ROWS} | ${LOAD} ${SCHEMA} -`)).rejects.toThrow("in the middle of a statement");
  await expect(server.sh(`sed 's/^7\t1$/7\t9/' ${ROWS} | ${LOAD} ${SCHEMA} -`)).rejects.toThrow("violates foreign key");
  expect(await server.sql("SELECT to_regclass('teams')")).toBe("");

  expect(await server.sh(`${LOAD} ${SCHEMA} ${ROWS}`)).toBe("Loaded.\n");
  const names = await server.sql(`SELECT name FROM "Player's" JOIN teams ON team = teams.id ORDER BY 1`, "reader");
  expect(names).toBe("it's;\nCOMMIT;\no'neil $$\none;\nGRANT two;");
  expect(await server.sql(String.raw`\sf shout`)).toContain("GRANT SELECT ON public.teams");
  expect(await server.sql(`INSERT INTO "Player's" VALUES (4, 7, 'new') RETURNING name`, "app")).toBe("NEW");
  await expect(server.sql(`INSERT INTO "Player's" VALUES (5, 8)`, "app")).rejects.toThrow(
    'foreign key constraint "team"',
  );
  await expect(server.sql("CREATE TABLE mine ()", "reader")).rejects.toThrow("denied");
});
