import { isIPv4 } from "node:net";
import { UsageError } from "../../base/errors.ts";
import { imageReference } from "../../kinds/schemas/names.ts";
import { DIGEST } from "./oci.ts";

export const DOCKER_HUB = "docker.io";
const DOCKER_HUB_API = "registry-1.docker.io";

/** An image's name, with all that Docker lets people leave out. */
export interface Reference {
  /** The host, and any port. */
  readonly registry: string;
  readonly repository: string;
  readonly tag: string;
  readonly digest?: string;
}

export function parseReference(given: string, flag: string): Reference {
  const text = given.trim();
  const [, name = "", tag = "latest", digest] = /^([^@]*?)(?::([^:/@]+))?(?:@(.*))?$/.exec(text) ?? [];
  const [first = "", ...rest] = name.split("/");
  const hasHost = rest.length > 0 && /[.:A-Z]|^localhost$/.test(first);
  const registry = hasHost ? registryNamed(first) : DOCKER_HUB;
  const isValid = imageReference().safeParse(text).success && URL.canParse(`https://${registry}`);
  if (!isValid || (digest && !DIGEST.test(digest))) {
    const withoutLogin = given.replace(/^.*@(?=.*\/)/s, "***@");
    throw new UsageError(
      `${flag} ${JSON.stringify(withoutLogin)} is not an image's name. Write REGISTRY/NAME:TAG, with the name in lower case, and any digest as @sha256:HEX.`,
    );
  }
  const path = hasHost ? rest.join("/") : name;
  const repository = registry === DOCKER_HUB && !path.includes("/") ? `library/${path}` : path;
  return { registry, repository, tag, digest };
}

/** One spelling for each registry. Docker Hub has three hosts. */
export function registryNamed(host: string): string {
  const lower = host.toLowerCase();
  return lower === "index.docker.io" || lower === DOCKER_HUB_API ? DOCKER_HUB : lower;
}

export function apiHostOf({ registry }: Reference): string {
  return registry === DOCKER_HUB ? DOCKER_HUB_API : registry;
}

export function nameOf({ registry, repository, tag }: Reference): string {
  return `${registry}/${repository}:${tag}`;
}

export function isLoopback({ hostname }: URL): boolean {
  return /(^|\.)localhost$/.test(hostname) || hostname === "[::1]" || (isIPv4(hostname) && hostname.startsWith("127."));
}
