const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
type Unit = keyof typeof UNIT_MS;

/** Milliseconds, or text as Go writes it (`"30s"`, `"1h30m"`), with `d` for days. */
export type Duration = number | `${number}${Unit}` | `${number}${Unit}${number}${Unit}`;

const PART = /(\d+(?:\.\d+)?)(ms|s|m|h|d)/gy;

export function milliseconds(duration: Duration | string): number {
  if (typeof duration === "number") {
    if (Number.isFinite(duration)) return Math.max(0, duration);
  } else {
    const parts = [...duration.matchAll(PART)];
    if (parts.length > 0 && parts.map(([text]) => text).join("") === duration) {
      return parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * UNIT_MS[unit as Unit], 0);
    }
  }
  throw new RangeError(`"${duration}" is not a duration. Write it like 500ms, 30s, 1h30m or 7d.`);
}
