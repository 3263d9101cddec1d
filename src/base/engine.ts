// V8 sizes its heap for a machine of its own: a burst of work takes the young generation to 128 MiB, and the old one to
// four times what is alive. A pod pays for that peak all day. The settings here are only thresholds, which V8 reads anew
// at each use: that is why they still work once Node has started.
import { PerformanceObserver } from "node:perf_hooks";
import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";

/** The old generation is collected when it has grown by this much. */
const GROWTH_PERCENT = 50;
/** The young generation may double while the old one is this many times its size, up to a limit. */
const OLD_TO_YOUNG = 2;
const MOST_YOUNG_BYTES = 32 * 2 ** 20;
/** Little more than the code and the schemas. */
const SMALL_HEAP_BYTES = 14 * 2 ** 20;

// An operator's time is spread thinly over much code, and compiling it all with the best compiler costs as much CPU as
// it saves, besides memory. So a function has to be several times hotter than usual. The setting changed after Node 20.
const OPTIMISE_LATER = process.version.startsWith("v20.")
  ? "--interrupt-budget=270000"
  : "--invocation-count-for-turbofan=30000";

/** Keeps this process's memory in proportion to what it holds. */
export function tuneEngine(): void {
  let current = settingsFor(0, 0);
  setFlagsFromString(`${OPTIMISE_LATER} --heap-growing-percent=${GROWTH_PERCENT} ${current}`);
  new PerformanceObserver(() => {
    const spaces = getHeapSpaceStatistics();
    const sizeOf = (name: string): number => spaces.find((space) => space.space_name === name)?.space_size ?? 0;
    const wanted = settingsFor(sizeOf("old_space"), sizeOf("new_space"));
    if (wanted !== current) setFlagsFromString(wanted);
    current = wanted;
  }).observe({ type: "gc" });
}

function settingsFor(oldBytes: number, youngBytes: number): string {
  if (oldBytes < SMALL_HEAP_BYTES) return "--optimize-for-size --semi-space-growth-factor=1";
  const mayGrow = oldBytes > youngBytes * OLD_TO_YOUNG && youngBytes * 2 <= MOST_YOUNG_BYTES;
  return `--no-optimize-for-size --semi-space-growth-factor=${mayGrow ? 2 : 1}`;
}
