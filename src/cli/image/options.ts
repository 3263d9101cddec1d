// The flags that `image` and `deploy` share. This file is loaded for `--help`, so it imports nothing.
import type { Command } from "commander";

/** The same as in templates/project/Dockerfile. */
export const DEFAULT_BASE = "node:24-slim";

export interface BaseFlags {
  readonly base: string;
  readonly platform: string;
}

export function withBase(command: Command): Command {
  const addPlatforms = (list: string, earlier: string): string =>
    command.getOptionValueSource("platform") === "cli" ? `${earlier},${list}` : list;
  return command
    .option("--base <image>", "the image to build on, which has Node on its PATH", DEFAULT_BASE)
    .option("--platform <list>", "the platforms to build for", addPlatforms, "linux/amd64,linux/arm64");
}
