// What the operator knows of a server is kept in that server, so it lasts exactly as long as the data does.
import type { Role } from "../database.ts";
import type { Server } from "./dialect.ts";
import { SqlError } from "./session.ts";

/** The stored format: a row for each key, with its value as JSON. */
export interface Entries {
  database: {
    readonly name: string;
    readonly origin: "created" | "restoring" | "restored";
    readonly prepared: boolean;
  };
  /** Written by the Job of a restore: what the backup could not give, and the moment that an archive was replayed to. */
  backup: { readonly hasPrivileges: boolean; readonly brokenViews: readonly string[]; readonly moment?: string };
  /** Written by the Job of a final backup, which shuts the users out. */
  closed: true;
  /** The operator has let admin users read every user's statements, for pg_stat_statements. */
  statistics: true;
  /** Both are absent until the account has been set up, and while its role changes. A restore enters only the role. */
  [user: `user:${string}`]: { readonly role?: Role; readonly fingerprint?: string };
}

export interface ServerRecord {
  get<Key extends keyof Entries>(key: Key): Entries[Key] | undefined;
  usernames(): string[];
  put<Key extends keyof Entries>(key: Key, value: Entries[Key]): Promise<void>;
  remove(key: keyof Entries): Promise<void>;
  /** Takes up what a Job has written. */
  reload(): Promise<void>;
}

export async function readRecord({ admin, dialect: { sql } }: Server): Promise<ServerRecord> {
  const entries = new Map();
  const reload = async (): Promise<void> => {
    const rows = await admin.query("SELECT name, value FROM trimtab_operator.record");
    entries.clear();
    for (const { name, value } of rows) entries.set(String(name), JSON.parse(String(value)));
  };
  await reload().catch(async (error) => {
    if (!(error instanceof SqlError && error.refused)) throw error;
    await admin.run(...sql.createRecord);
    await reload();
  });
  return {
    reload,
    get: (key) => entries.get(key),
    usernames: () =>
      [...entries.keys()].filter((key) => key.startsWith("user:")).map((key) => key.slice("user:".length)),
    async put(key, value): Promise<void> {
      await admin.query(sql.putRecord, [key, JSON.stringify(value)]);
      entries.set(key, value);
    },
    async remove(key): Promise<void> {
      await admin.query(sql.removeRecord, [key]);
      entries.delete(key);
    },
  };
}
