// Settings are sent on every run, which also covers a restart, a change of role, and a CONFIG SET by hand.
import { Pod } from "trimtab/kinds";
import { memorySettings } from "./memory.ts";
import { DEFAULTS_ANNOTATION, VERSION_ANNOTATION } from "./names.ts";
import { memoryLimitOf, type Peer, type PodContext } from "./observe.ts";

const OUTPUT_LIMITS = "client-output-buffer-limit";

/** Returns Redis's objections. */
export async function configure(
  { pod, redis }: Peer,
  settings: ReadonlyMap<string, string>,
  highMaxMemory: boolean,
  ctx: PodContext,
): Promise<string[]> {
  if (!redis) return [];
  // The pod's own limit, since the spec's is another until the pod has been replaced.
  const limit = memoryLimitOf(pod);
  const version = pod.metadata.annotations?.[VERSION_ANNOTATION] ?? "";
  const sized = limit ? memorySettings(limit, version, highMaxMemory) : new Map<string, string>();

  // Redis cannot reset a setting, so its value is noted before the first change.
  const { annotations } = pod.metadata;
  const defaults = new Map<string, string>(Object.entries(JSON.parse(annotations?.[DEFAULTS_ANNOTATION] ?? "{}")));
  for (const key of settings.keys()) {
    const value = defaults.get(key) ?? (await redis.setting(key));
    if (value !== undefined) defaults.set(key, value);
  }
  const noted = { [DEFAULTS_ANNOTATION]: JSON.stringify(Object.fromEntries(defaults)) };
  if (defaults.size > 0) await ctx.patch(Pod, pod, { metadata: { annotations: noted } });

  const wanted = new Map([...defaults, ...sized, ...settings]);
  // This one names classes of clients. Those that the user leaves out keep their sizes.
  if (limit && settings.has(OUTPUT_LIMITS))
    wanted.set(OUTPUT_LIMITS, `${sized.get(OUTPUT_LIMITS)} ${settings.get(OUTPUT_LIMITS)}`);
  const objections = [...(await redis.set(wanted))].filter(([key]) => settings.has(key));
  for (const [key] of objections) {
    // A pod that has restarted has no earlier value to keep, and with Redis's own it could grow until it is killed.
    const fallback = sized.get(key);
    if (fallback && (await redis.setting(key)) === defaults.get(key)) await redis.set(new Map([[key, fallback]]));
  }
  return objections.map(([key, objection]) => `${key}: ${objection}`);
}
