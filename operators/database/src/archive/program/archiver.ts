// The archiver's process: one loop stores WAL, another makes base backups and drops old ones, and a server reports on both.
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { parsePath } from "../../backup/layout.ts";
import { describeFailure } from "../../backup/program/store.ts";
import type { Archiving } from "../../backup/task.ts";
import { announcedWindowOf } from "../decide.ts";
import { type Health, verdictOf } from "../health.ts";
import { isoOf } from "../layout.ts";
import { ANNOUNCED, type Report } from "../report.ts";
import { type Stretch, stretchesOf, windowOf } from "../windows.ts";
import { Archive } from "./archive.ts";
import { takeBaseBackup } from "./base-backup.ts";
import { Bell } from "./bell.ts";
import type { Files } from "./files.ts";
import { follow } from "./follow.ts";
import { ServerFailure } from "./server.ts";

/** How often the store is listed, which also shows files that something else has removed. */
const TIDY_EVERY_MARKS = 60;
const LAST_BASE_RETRY_MS = 1_800_000;

/** Resolves after SIGTERM, once the commits until then are stored. */
export async function runArchiver(task: Archiving, store: Files): Promise<void> {
  const { markEveryMs } = task;
  const archive = new Archive(store, parsePath(task.path).prefix);
  const [hurry, progress] = [new Bell(), new Bell()];
  let storedAsOf = performance.now();
  let state: Omit<Health, "lagMs" | "hasBase" | "gap"> = { hasStored: false };
  let announced: number | undefined;
  const liveStretch = (): Stretch | undefined => archive.chain && stretchesOf(archive.chain).at(-1);
  const retainedFrom = (): number => Date.now() - task.retentionMs;

  function report(): Report {
    const [live, gap] = [liveStretch(), archive.chain?.cause];
    const hasBase = live !== undefined && windowOf(live) !== undefined;
    const span = announcedWindowOf(archive.chains ?? [], retainedFrom());
    const window = archive.chains && (span ? { from: isoOf(span.from), to: isoOf(span.to) } : null);
    return {
      ...verdictOf({ ...state, hasBase, gap, lagMs: performance.now() - storedAsOf }),
      path: task.path,
      window,
      gap,
    };
  }

  async function storeWal(): Promise<never> {
    let failures = 0;
    const stored = (asOf: number): void => {
      if (state.trouble || !state.hasStored) console.error("WAL is being stored.");
      [storedAsOf, failures, state] = [asOf, 0, { ...state, hasStored: true, trouble: undefined }];
      progress.ring();
    };
    for (;;) {
      try {
        // What can be restored matters most when there is no server.
        if (!archive.chains) await archive.refresh();
        await follow({ archive, markEveryMs, hurry, stored });
      } catch (error) {
        const message = complain("Storing WAL", error);
        state = { ...state, trouble: { of: error instanceof ServerFailure ? "server" : "store", message } };
      }
      await sleep(Math.min(markEveryMs, 500 * 2 ** failures++));
    }
  }

  async function keepBases(): Promise<never> {
    let [failures, tidyAt] = [0, 0];
    for (;;) {
      // Only while WAL flows, or a base backup might belong to no chain.
      await progress.wait();
      const newest = liveStretch()?.bases.at(-1);
      if (!liveStretch() || state.trouble) continue;
      if (!newest || Date.now() >= Date.parse(newest.time) + task.baseEveryMs) {
        try {
          await takeBaseBackup(archive);
          console.error("A base backup is complete.");
          [failures, state] = [0, { ...state, baseFailure: undefined }];
          hurry.ring();
        } catch (error) {
          state = { ...state, baseFailure: complain("A base backup", error) };
          await sleep(Math.min(LAST_BASE_RETRY_MS, markEveryMs * 2 ** failures++));
        }
      } else if (announced !== undefined && performance.now() >= tidyAt) {
        tidyAt = performance.now() + TIDY_EVERY_MARKS * markEveryMs;
        const retentionFailure = await archive.expire(Math.min(announced, retainedFrom())).then(
          () => undefined,
          (error) => complain("Retention", error),
        );
        state = { ...state, retentionFailure };
      }
    }
  }

  createServer(({ url = "" }, response) => {
    const [path, query] = url.split("?");
    const from = Date.parse(new URLSearchParams(query).get(ANNOUNCED) ?? "");
    if (from) announced = from;
    const current = report();
    response.writeHead(path === "/ready" && !current.holds ? 503 : 200).end(JSON.stringify(current));
  }).listen(task.port, task.host);
  void storeWal();
  void keepBases();

  await new Promise((resolve) => process.once("SIGTERM", resolve));
  const stopped = performance.now();
  hurry.ring();
  while (storedAsOf < stopped && !state.trouble) await sleep(20);
}

function complain(what: string, error: unknown): string {
  const message = describeFailure(error).slice(0, 1000);
  console.error(`${what} failed: ${message}`);
  return message;
}
