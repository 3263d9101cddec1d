// What a restore starts from. It never guesses, and never rounds.
import { parsePath } from "../backup/layout.ts";
import type { Recovery } from "../backup/task.ts";
import { type Base, type Chain, isoOf, originOf } from "./layout.ts";
import { baseFor, stretchesOf, type Window, windowsOf } from "./windows.ts";

export const REFUSALS = ["NoArchive", "AmbiguousPath", "OutsideWindow", "OtherMajorVersion"] as const;

export function chooseFor(
  { path, time, version }: Pick<Recovery, "path" | "time" | "version">,
  chains: readonly Chain[],
): { window: Window; base: Base } {
  const windows = windowsOf(chains);
  const listed = (nameOf: (window: Window) => string): string =>
    windows
      .slice(-5)
      .map((window) => `${nameOf(window)}from ${isoOf(window.from)} to ${isoOf(window.to)}`)
      .join(", and ");
  const top = `s3://${parsePath(path).bucket}/`;
  const newest = windows.at(-1);
  if (!newest) throw refusal("NoArchive", `There is no base backup with its WAL at ${path}.`);
  if (new Set(chains.map((chain) => originOf(chain).archive)).size > 1) {
    const choices = listed(({ chain }) => `${top}${originOf(chain).archive} `);
    throw refusal("AmbiguousPath", `${path} holds the archives of several Databases. Name one: ${choices}.`);
  }
  if (!time && new Set(chains.map(({ systemId }) => systemId)).size > 1) {
    const choices = listed(({ chain }) => `${top}${chain.prefix} `);
    throw refusal("AmbiguousPath", `That Database started again with other data. Name a time, or one of: ${choices}.`);
  }

  const moment = time ? Date.parse(time) : Math.max(...chains.flatMap((c) => stretchesOf(c)).map(({ to }) => to));
  const window = windows.findLast(({ from, to }) => from <= moment && moment <= to);
  if (!window) {
    const what = time ? `spec.restoreFrom.time ${time}` : "The end of the archive, which follows a gap,";
    throw refusal("OutsideWindow", `${what} is outside what can be restored: ${listed(() => "")}.`);
  }
  const { major } = window.chain;
  if (major !== Number.parseInt(version, 10)) {
    const advice = `Set spec.version to a release of ${major}. Only a dump restores into a later major version.`;
    throw refusal(
      "OtherMajorVersion",
      `The archive is of PostgreSQL ${major}, and spec.version is ${version}. ${advice}`,
    );
  }
  return { window, base: baseFor(window, moment) };
}

/** The operator takes the reason from the start of the Job's last words. */
function refusal(reason: (typeof REFUSALS)[number], message: string): Error {
  return new Error(`${reason}: ${message}`);
}

/** In UTC, with every digit. PostgreSQL reads its settings before it knows what Z means. */
export function targetTimeOf(time: string): string {
  const [fraction = ""] = /\.\d+/.exec(time) ?? [];
  return `${isoOf(Date.parse(time)).slice(0, 19).replace("T", " ")}${fraction.slice(0, 10)}+00`;
}
