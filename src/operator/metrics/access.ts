// Remembers who may read the metrics, and keeps callers from loading the API server with reviews.
//
// 1. A token is remembered only by its hash.
// 2. No answer is used past its lifetime, even if the API server cannot give a new one.
// 3. A token that was last allowed needs no budget, and refused tokens never push it out of memory.
import { hash } from "node:crypto";
import type { Clock } from "../../base/clock.ts";
import { messageOf } from "../../base/errors.ts";
import type { Logger } from "../../base/logger.ts";

/** The HTTP status that a token has earned. It throws if the API server does not say. */
export type Review = (token: string) => Promise<200 | 401 | 403>;
export type Answer = 200 | 401 | 403 | 429 | 500;

/** controller-runtime keeps a token's review for a minute, and a denial for half of one. */
const LIFETIME_MS = { 200: 60_000, 401: 30_000, 403: 30_000, 500: 1000 };
const MOST_REMEMBERED = 1024;

/** The budgets for reviews of tokens that were not last allowed. */
const EACH_ADDRESS = { everyMs: 1000, burst: 5 };
const ALL_ADDRESSES = { everyMs: 100, burst: 20 };

interface Entry {
  readonly answer: Answer | Promise<Answer>;
  readonly until: number;
}

export class MetricsAccess {
  readonly #review: Review;
  readonly #clock: Clock;
  readonly #log: Logger;
  readonly #readers = new Map<string, Entry>();
  readonly #strangers = new Map<string, Entry>();
  /** When each address's budget will be whole again. */
  readonly #addressWholeAt = new Map<string, number>();
  #allWholeAt = 0;
  #complaint: string | undefined;

  constructor(review: Review, clock: Clock, log: Logger) {
    this.#review = review;
    this.#clock = clock;
    this.#log = log;
  }

  async answerTo(authorization: string | undefined, address: string): Promise<Answer> {
    const token = /^bearer +(\S+)$/i.exec(authorization ?? "")?.[1];
    if (!token) return 401;
    const key = hash("sha256", token);
    const known = this.#readers.has(key) ? this.#readers : this.#strangers;
    const entry = known.get(key);
    if (entry && this.#clock.now() < entry.until) return entry.answer;
    if (known === this.#strangers && !this.#spend(address)) return 429;

    const pending = this.#ask(token);
    remember(known, key, { answer: pending, until: Number.POSITIVE_INFINITY });
    const answer = await pending;
    known.delete(key);
    const place = answer === 500 ? known : answer === 200 ? this.#readers : this.#strangers;
    remember(place, key, { answer, until: this.#clock.now() + LIFETIME_MS[answer] });
    return answer;
  }

  async #ask(token: string): Promise<keyof typeof LIFETIME_MS> {
    try {
      const answer = await this.#review(token);
      this.#complaint = undefined;
      return answer;
    } catch (error) {
      const complaint = `Cannot check who asks for the metrics, so they are refused: ${messageOf(error)}`;
      if (complaint !== this.#complaint) this.#log.error(complaint);
      this.#complaint = complaint;
      return 500;
    }
  }

  /** Takes one review from both budgets, or from neither. */
  #spend(address: string): boolean {
    const now = this.#clock.now();
    const own = afterSpending(EACH_ADDRESS, this.#addressWholeAt.get(address) ?? 0, now);
    const all = afterSpending(ALL_ADDRESSES, this.#allWholeAt, now);
    if (own === undefined || all === undefined) return false;
    remember(this.#addressWholeAt, address, own);
    this.#allWholeAt = all;
    return true;
  }
}

/** When the budget will be whole again, or undefined if nothing is left of it. */
function afterSpending({ everyMs, burst }: typeof EACH_ADDRESS, wholeAt: number, now: number): number | undefined {
  const owedMs = Math.max(0, wholeAt - now) + everyMs;
  return owedMs <= burst * everyMs ? now + owedMs : undefined;
}

/** Makes room by forgetting what was written longest ago. */
function remember<T>(map: Map<string, T>, key: string, value: T): void {
  map.delete(key);
  if (map.size >= MOST_REMEMBERED) map.delete(map.keys().next().value as string);
  map.set(key, value);
}
