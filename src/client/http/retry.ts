// When a request may be sent again. A write never is, unless the server has said that it did not take effect.
import { backoff } from "../../base/backoff.ts";
import { type ApiRequest, isWrite } from "../backend.ts";
import { ApiError, disruptionRefusal, isVersionTooNew } from "../errors.ts";
import { TransportFailure } from "./exchange.ts";

const MAX_RESENDS = 10;
const MAX_RETRIES_WHEN_BUSY = 5;
const MAX_RETRIES_WHEN_CUT = 3;
/** A longer wait is left to the caller, who finds it in `retryAfterMs`. */
const LONGEST_WAIT_MS = 30_000;

/** How long to wait before another attempt, or `undefined` to give up. `failures` counts from 1. */
export function retryDelay(request: ApiRequest, error: unknown, failures: number): number | undefined {
  if (error instanceof TransportFailure) {
    if (error.outcome === "unprocessed" && failures <= MAX_RESENDS) return failures < 3 ? 0 : backoff(failures, 2, 250);
    const retry = error.outcome === "cut" && !isWrite(request) && !request.urgent && failures <= MAX_RETRIES_WHEN_CUT;
    return retry ? backoff(failures, 50, 500) : undefined;
  }
  if (!(error instanceof ApiError) || request.urgent || failures > MAX_RETRIES_WHEN_BUSY) return undefined;
  if ((error.code !== 429 && error.code < 500) || disruptionRefusal(error) || isVersionTooNew(error)) return undefined;
  // These two come from something that stopped waiting for the write, which may yet take effect.
  if (isWrite(request) && (error.code === 502 || error.code === 504)) return undefined;
  const wait = error.retryAfterMs ?? (error.code === 429 ? backoff(failures, 250, 4000) : undefined);
  // Timers can fire a moment early, and requests that were refused together should not return together.
  return wait === undefined || wait > LONGEST_WAIT_MS ? undefined : wait * (1 + Math.random() * 0.1) + 5;
}

/** A `Retry-After` header, which is seconds or a date. The date is by the server's clock, so it counts from `Date`. */
export function parseRetryAfter(header: string | undefined, serverDate: string | undefined): number | undefined {
  if (!header) return undefined;
  if (/^\d+(\.\d+)?$/.test(header)) return Number(header) * 1000;
  const wait = Date.parse(header) - (Date.parse(serverDate ?? "") || Date.now());
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}
