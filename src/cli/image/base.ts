// Reads the manifests and configs of a base image. Its layers stay where they are until somebody needs them.
import type * as z from "zod";
import { UsageError } from "../../base/errors.ts";
import { plain } from "../text.ts";
import {
  type Blob,
  type Config,
  configSchema,
  type Descriptor,
  DOCKER,
  digestOf,
  indexSchema,
  jsonIn,
  manifestSchema,
  OCI,
  type Platform,
} from "./oci.ts";
import { platformName } from "./platform.ts";
import { nameOf } from "./reference.ts";
import type { Repository } from "./registry/repository.ts";

export interface BaseImage {
  readonly digest: string;
  readonly platform: Platform;
  readonly config: Config;
  readonly layers: readonly Blob[];
}

/** An image for each of the platforms, in their order, and the digest that would pin them all. */
export async function readBase(
  source: Repository,
  platforms: readonly string[],
): Promise<{ digest: string; images: BaseImage[] }> {
  const { reference } = source;
  const top = await source.getManifest(reference.digest ?? reference.tag);
  const offers = await offersIn(source, top);
  const names = offers.map(({ platform }) => platformName(platform));
  const lacking = platforms.filter((name) => !names.includes(name));
  if (lacking.length > 0) {
    // Attestations are listed as images for unknown/unknown.
    const others = plain([...new Set(names)].filter((name) => !name.startsWith("unknown/")).join(", "));
    throw new UsageError(
      `The base ${nameOf(reference)} has no image for ${lacking.join(" or ")}. It has ${others || "none"}. Change --platform or --base.`,
    );
  }
  const images = await Promise.all(platforms.map((name) => (offers[names.indexOf(name)] as Offer).read()));
  return { digest: digestOf(top), images };
}

interface Offer {
  readonly platform: Platform;
  read(): Promise<BaseImage>;
}

async function offersIn(source: Repository, top: Buffer): Promise<Offer[]> {
  const known = (image: BaseImage): Offer => ({ platform: image.platform, read: async () => image });
  const entries = indexSchema.safeParse(jsonIn(top)).data?.manifests;
  if (!entries) return [known(await readImage(source, top))];
  const images = entries.filter(({ mediaType }) => mediaType === OCI.manifest || mediaType === DOCKER.manifest);
  const offers: Offer[] = [];
  for (const { digest, platform } of images) {
    const read = async (): Promise<BaseImage> => readImage(source, await source.getManifest(digest), platform);
    offers.push(platform ? { platform, read } : known(await read()));
  }
  return offers;
}

async function readImage(source: Repository, bytes: Buffer, listed?: Platform): Promise<BaseImage> {
  const refuse = (why: string): never => {
    throw new UsageError(`The base ${nameOf(source.reference)} is not an image that can be built on: ${plain(why)}.`);
  };
  const parse = <T>(schema: z.ZodType<T>, part: string, json: Buffer): T =>
    schema.safeParse(jsonIn(json)).data ?? refuse(`its ${part} is in neither OCI's format nor Docker's schema 2`);
  const manifest = parse(manifestSchema, "manifest", bytes);
  const config = parse(configSchema, "config", await source.getConfig(manifest.config));
  const { os, architecture, variant } = config;
  const platform = listed ?? { os, architecture, variant };
  if (platform.architecture !== architecture) refuse(`its image for ${platformName(platform)} is for ${architecture}`);
  if (config.rootfs.diff_ids.length !== manifest.layers.length) refuse("its config and its manifest list other layers");
  const asOci = (layer: Descriptor): Blob => {
    // The bytes are the same, and registries refuse a manifest that mixes the two families of types.
    const mediaType = layer.mediaType
      .replace(`${DOCKER.layer}.gzip`, `${OCI.layer}+gzip`)
      .replace(DOCKER.layer, OCI.layer);
    if (![OCI.layer, `${OCI.layer}+gzip`, `${OCI.layer}+zstd`].includes(mediaType))
      refuse(`it has a layer of the type ${layer.mediaType}`);
    return { ...layer, mediaType, home: source.reference, open: () => source.openBlob(layer) };
  };
  return { digest: digestOf(bytes), platform, config, layers: manifest.layers.map(asOci) };
}
