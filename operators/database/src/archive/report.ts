// What the archiver tells the operator, over HTTP.
import { z } from "trimtab";

export const REPORT_PORT = 8080;
/** The query parameter with the start of the window in the status. Retention deletes nothing that this needs. */
export const ANNOUNCED = "announced";

export const reportSchema = z.object({
  path: z.string(),
  holds: z.boolean(),
  reason: z.string().regex(/^[A-Za-z]{1,40}$/),
  message: z.string().max(2000),
  /** Absent until it has read the store, and null if nothing can be restored. */
  window: z.object({ from: z.iso.datetime(), to: z.iso.datetime() }).nullish(),
  /** Why the newest chain began, unless it is the first. */
  gap: z.string().max(500).optional(),
});
export type Report = z.infer<typeof reportSchema>;

export const WAL_ARCHIVED = "WalArchived";

/** Under the minute between two runs, so that each of those writes, and the runs between them do not. */
const STEP_MS = 45_000;

interface StoredWindow {
  readonly from: string;
  readonly to: string;
  readonly path?: string;
}

/** The status may claim less than can be restored, but never more. `hasTurned`: the condition changes anyway. */
export function windowToStore(
  stored: StoredWindow | undefined,
  { window, path, holds }: Report,
  hasTurned: boolean,
): StoredWindow | undefined {
  if (!window) return window === null ? undefined : stored;
  const gain = Date.parse(window.to) - Date.parse(stored?.to ?? "");
  const canWait = holds && !hasTurned && stored?.from === window.from && gain >= 0 && gain < STEP_MS;
  return canWait ? stored : { ...window, path };
}
