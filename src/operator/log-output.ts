// Where a process's log goes. A write wakes whoever collects the log, and costs more than most reconciles' own work.
import { type Clock, systemClock } from "../base/clock.ts";

const GATHER_MS = 50;

export interface LogOutput {
  write(line: string): void;
  /** Writes what is gathered. */
  flush(): void;
}

/** A line is written at once if none came just before it. In a burst, lines are gathered for a moment. */
export function gathering(write: (text: string) => void, clock: Clock = systemClock): LogOutput {
  let gathered = "";
  let isInBurst = false;
  const flush = (): void => {
    if (gathered) write(gathered);
    gathered = "";
  };
  const next = (): void => {
    isInBurst = gathered !== "";
    flush();
    if (isInBurst) clock.after(GATHER_MS, next);
  };
  return {
    flush,
    write(line): void {
      gathered += line;
      if (!isInBurst) next();
    },
  };
}
