// What the condition Restored says once a restore has succeeded.
import type { Engine } from "../database.ts";
import type { Note } from "../provider.ts";
import type { Entries } from "../sql/record.ts";
import { listOf } from "./task.ts";

const WITHOUT_PRIVILEGES: Readonly<Record<Engine, string>> = {
  postgres:
    "Only admin users were given access to the restored tables, routines and large objects. " +
    "As an admin user, grant what trimtab_readonly and trimtab_readwrite should have.",
  mysql:
    "Each user was given the usual rights of their role, and each definer those of an admin. " +
    "Repeat any GRANT or REVOKE that had been run by hand.",
};

export function restoredNote(engine: Engine, backup: Entries["backup"] | undefined): Note {
  if (backup && !backup.hasPrivileges) {
    const message = `The backup has format 1, which holds no privileges. ${WITHOUT_PRIVILEGES[engine]}`;
    return { reason: "RestoredWithoutPrivileges", message };
  }
  if (backup?.brokenViews.length && engine === "postgres") {
    const message = `These materialized views could not be filled: ${listOf(backup.brokenViews)}. REFRESH MATERIALIZED VIEW shows why.`;
    return { reason: "RestoredWithEmptyViews", message };
  }
  if (backup?.brokenViews.length) {
    const message = `These views did not work when the backup was made, and are left out: ${listOf(backup.brokenViews)}.`;
    return { reason: "RestoredWithoutBrokenViews", message };
  }
  return { reason: "Restored", message: backup?.moment ? `It holds the commits made before ${backup.moment}.` : "" };
}
