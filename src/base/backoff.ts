/** Doubles from `firstMs` with each failure, up to `maxMs`. `failures` counts from 1. */
export function backoff(failures: number, firstMs: number, maxMs: number): number {
  return jitter(Math.min(maxMs, firstMs * 2 ** (failures - 1)));
}

/** Up to a fifth shorter, so that work which started together spreads out and a stated maximum holds. */
export function jitter(delayMs: number): number {
  return delayMs * (1 - Math.random() * 0.2);
}
