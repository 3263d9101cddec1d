import { type CronExpression, CronExpressionParser } from "cron-parser";

export const MINUTE = 60_000;

/** When the latest run up to `now` was due, and when the next one is. Throws if the schedule is invalid. */
export function runsAround(schedule: string, now: number): { latest: number; next: number } {
  // prev() leaves out the moment that it starts from. Without a seed, an H would mean another time in each call.
  const options = { currentDate: now - (now % MINUTE) + 1000, tz: "UTC", hashSeed: schedule };
  const runs = (): CronExpression => CronExpressionParser.parse(schedule, options);
  return { latest: runs().prev().getTime(), next: runs().next().getTime() };
}
