// What the operator asks of a Job, and how the Job's two containers meet.
import type { Engine } from "../database.ts";

interface Common {
  readonly engine: Engine;
  readonly version: string;
  readonly databaseName: string;
  readonly path: string;
}

export interface Dump extends Common {
  /** A `final` one shuts clients out first, is read back, and lets nothing expire. */
  readonly do: "backup" | "final";
  readonly time: string;
  readonly retentionDays: number;
}

export interface Load extends Common {
  readonly do: "restore";
}

/** Fills the first pod's volume from an archive, up to `time` or else to its end. */
export interface Recovery extends Common {
  readonly do: "recover";
  readonly time?: string;
}

export type Task = Dump | Load | Recovery;

/** For the archiver, which is no Job but runs the same program. */
export interface Archiving {
  readonly do: "archive";
  readonly path: string;
  /** Where it reports. */
  readonly host?: string;
  readonly port: number;
  readonly markEveryMs: number;
  readonly baseEveryMs: number;
  readonly retentionMs: number;
}

/**
 * The variable that holds the task. Its number goes up whenever the two containers divide their work differently, so
 * that a --backup-image of another release fails, and does not store an empty dump.
 */
export const TASK_VARIABLE = "TASK_3";

/** In the folder that both containers have as their working directory: the SQL goes through this FIFO. */
export const PIPE = "pipe";
/** Made there once the engine container has done its part of a dump, before the FIFO closes. Nothing else tells its end from its death. */
export const DUMPED = "dumped";
/** The store container's exit code when the engine container has the cause. */
export const ENGINE_FAILED = 3;
/** Starts the last words of a good dump that lacks views. Any other words say why old files remain. */
export const VIEWS_LEFT_OUT = "The backup is complete except for views that do not work";

/** Short enough for a condition. */
export function listOf(names: readonly string[]): string {
  return names.slice(0, 10).join(", ") + (names.length > 10 ? ` and ${names.length - 10} more` : "");
}
