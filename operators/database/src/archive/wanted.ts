// What a spec asks of the archive.

import { parsePath } from "../backup/layout.ts";
import type { Database } from "../database.ts";
import { CHAIN, splitKey } from "./layout.ts";

type Spec = Database["spec"];

export function wantsArchive({ engine, backup }: Spec): boolean {
  return engine === "postgres" && backup.enabled && backup.storagePath !== undefined;
}

/** A Database's archive: NAMESPACE/NAME/UID/archive. The uid tells it from a storagePath that ends in that word. */
const ARCHIVE_FOLDER = /\/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\/archive\/$/;

/** Whether `restoreFrom` means an archive: by a time, or by the path of one or of a chain. Otherwise it means a dump. */
export function wantsRecovery({ restoreFrom }: Spec): boolean {
  if (!restoreFrom?.path) return false;
  const { prefix } = parsePath(restoreFrom.path);
  return restoreFrom.time !== undefined || ARCHIVE_FOLDER.test(prefix) || splitKey(prefix + CHAIN)?.[0] === prefix;
}
