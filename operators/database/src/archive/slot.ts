import type { Server } from "../sql/dialect.ts";

/** Keeps the WAL that is not stored yet, up to max_slot_wal_keep_size. */
export const ARCHIVE_SLOT = "trimtab_archive";

/** For a server whose WAL is no longer archived. */
export async function dropArchiveSlot({ admin }: Server): Promise<void> {
  await admin.query("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = $1", [
    ARCHIVE_SLOT,
  ]);
}
