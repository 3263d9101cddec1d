import { existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { UsageError } from "../../base/errors.ts";
import type { BaseFlags } from "./options.ts";
import { parsePlatforms } from "./platform.ts";
import { DOCKER_HUB, parseReference, type Reference } from "./reference.ts";

export interface ImageFlags extends BaseFlags {
  readonly tag: string;
  readonly push?: boolean;
  readonly output?: string;
}

/** What to build, and where to put it. */
export interface ImageRequest extends Pick<ImageFlags, "push" | "output"> {
  readonly name: Reference;
  readonly base: Reference;
  readonly platforms: readonly string[];
}

/** Finds the mistakes that need neither a build nor a registry. `tagFlag` is the flag that gave the image's name. */
export function checkRequest({ tag, base, platform, push, output }: ImageFlags, tagFlag = "--tag"): ImageRequest {
  const name = parseReference(tag, tagFlag);
  if (name.digest) throw new UsageError(`${tagFlag} cannot have a digest: an image gets that when it is built.`);
  if (push && name.registry === DOCKER_HUB && !tag.includes("/")) {
    throw new UsageError(
      `The image ${tag} names no registry to push to. Write REGISTRY/${tag}, or USER/${tag} for Docker Hub.`,
    );
  }
  if (output && !existsSync(`${dirname(output)}/`))
    throw new UsageError(`Cannot write ${output}, because there is no folder ${dirname(output)}.`);
  if (output === "" || (output && statSync(output, { throwIfNoEntry: false })?.isFile() === false))
    throw new UsageError(`--output ${JSON.stringify(output)} is not a file.`);
  return { name, base: parseReference(base, "--base"), platforms: parsePlatforms(platform), push, output };
}
