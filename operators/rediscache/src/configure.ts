// Settings are sent on every run, which also covers a restart, a change of role, and a CONFIG SET by hand.
import { Pod } from "trimtab/kinds";
import { hashOf } from "./credentials.ts";
import { DEFAULTS_ANNOTATION } from "./names.ts";
import type { Peer, PodContext } from "./observe.ts";
import { defaultMaxMemory } from "./settings.ts";

/** Returns Redis's objections. */
export async function configure(
  { pod, redis }: Peer,
  settings: ReadonlyMap<string, string>,
  password: string | undefined,
  ctx: PodContext,
): Promise<string[]> {
  if (!redis) return [];
  if (password) await redis.setPasswordHash(hashOf(password));

  // Redis cannot reset a setting, so its value is noted before the first change.
  const { annotations } = pod.metadata;
  const defaults = new Map<string, string>(Object.entries(JSON.parse(annotations?.[DEFAULTS_ANNOTATION] ?? "{}")));
  // The pod's own limit, since the spec's is another until the pod has been replaced.
  const limit = pod.spec?.containers.find(({ name }) => name === "redis")?.resources?.limits?.memory;
  if (limit) defaults.set("maxmemory", defaultMaxMemory(limit));
  for (const key of settings.keys()) {
    const value = defaults.get(key) ?? (await redis.setting(key));
    if (value !== undefined) defaults.set(key, value);
  }
  const noted = { [DEFAULTS_ANNOTATION]: JSON.stringify(Object.fromEntries(defaults)) };
  if (defaults.size > 0) await ctx.patch(Pod, pod, { metadata: { annotations: noted } });

  const objections = await Promise.all(
    [...new Map([...defaults, ...settings])].map(async ([key, value]) => {
      const objection = await redis.set(key, value);
      // A pod that has restarted has no earlier value to keep, and without one it would grow until it is killed.
      if (objection && key === "maxmemory" && limit && (await redis.setting(key)) === "0")
        await redis.set(key, defaultMaxMemory(limit));
      return objection && settings.has(key) ? [`${key}: ${objection}`] : [];
    }),
  );
  return objections.flat();
}
