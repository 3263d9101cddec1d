import { UsageError } from "../../base/errors.ts";
import type { Platform } from "./oci.ts";

/** What an architecture means when no variant is named. */
const USUAL_VARIANTS: Record<string, string> = { amd64: "v1", arm64: "v8", arm: "v7" };

/** The same text for platforms that mean the same, such as linux/arm64 and linux/arm64/v8. */
export function platformName({ os, architecture, variant }: Platform): string {
  return [os, architecture, ...(variant && variant !== USUAL_VARIANTS[architecture] ? [variant] : [])].join("/");
}

/** Sorted, so that the order in which they were typed does not change the image. */
export function parsePlatforms(list: string): string[] {
  const names = (list.toLowerCase().match(/[^\s,]+/g) ?? [""]).map((text) => {
    const [, architecture, variant] = /^linux\/(\w+)(?:\/([\w.]+))?$/.exec(text) ?? [];
    if (architecture) return platformName({ os: "linux", architecture, variant });
    throw new UsageError(`--platform takes a list such as linux/amd64,linux/arm64, and not ${JSON.stringify(text)}.`);
  });
  return [...new Set(names)].sort();
}
