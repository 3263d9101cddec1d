// Which failures of a registry may pass, and how long to wait for that.
import { setTimeout as sleep } from "node:timers/promises";
import { backoff } from "../../../base/backoff.ts";
import { UsageError } from "../../../base/errors.ts";
import { note } from "../../output.ts";

const MAX_ATTEMPTS = 5;
/** A registry that asks for more has a quota that is used up. */
const LONGEST_WAIT_MS = 60_000;

/** Another attempt may work. */
export class Interruption extends UsageError {
  readonly retryAfterMs?: number;

  constructor(message: string, retryAfterMs?: number) {
    super(message);
    this.retryAfterMs = retryAfterMs;
  }
}

/** The server is there, and does not speak TLS. */
export class NoTls extends UsageError {}

export async function retrying<T>(signal: AbortSignal, attempt: () => Promise<T>): Promise<T> {
  for (let failures = 1; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Interruption) || failures === MAX_ATTEMPTS || signal.aborted) throw error;
      const waitMs = error.retryAfterMs ?? backoff(failures, 500, 4000);
      if (waitMs > LONGEST_WAIT_MS) throw error;
      note(`${error.message} Trying again.`);
      await sleep(waitMs, undefined, { signal });
    }
  }
}
