// Which revision of the scaffold a project has, as `trimtab` in its package.json records it.
import { UsageError } from "../../base/errors.ts";
import { isObject, valueAt } from "../../base/json.ts";
import { parseObject, withValue } from "./merge-json.ts";

export interface ScaffoldRecord {
  readonly scaffold: number;
  /** The earlier revision of each file that an upgrade had to leave as it was. */
  readonly behind: Readonly<Record<string, number>>;
}

export function readRecord(packageText: string, latest: number): ScaffoldRecord {
  const settings = valueAt(parseObject(packageText), ["trimtab"]) ?? {};
  if (!isObject(settings)) throw new UsageError("`trimtab` in package.json must be an object.");
  // The first release recorded nothing.
  const { scaffold = 1, behind = {} } = settings;
  if (!isRevision(scaffold) || !isObject(behind) || !Object.values(behind).every(isRevision)) {
    throw new UsageError(
      "`trimtab.scaffold` and each entry of `trimtab.behind` in package.json must be a whole number from 1. Put back what they were.",
    );
  }
  const record = { scaffold, behind: behind as ScaffoldRecord["behind"] };
  const newest = Math.max(scaffold, ...Object.values(record.behind));
  if (newest <= latest) return record;
  throw new UsageError(
    `This project has revision ${newest} of the scaffold, and this Trimtab knows only ${latest}. Run \`npm install\`, or install a newer Trimtab.`,
  );
}

export function withRecord(packageText: string, { scaffold, behind }: ScaffoldRecord): string {
  const text = withValue(packageText, ["trimtab", "scaffold"], scaffold);
  return withValue(text, ["trimtab", "behind"], Object.keys(behind).length > 0 ? behind : undefined);
}

function isRevision(value: unknown): value is number {
  return Number.isInteger(value) && (value as number) >= 1;
}
