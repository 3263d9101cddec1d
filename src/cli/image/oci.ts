// The parts of the OCI image format that are read and written here. Docker's format has the same shapes.
import { createHash, hash } from "node:crypto";
import * as z from "zod";
import { UsageError } from "../../base/errors.ts";

export const OCI = {
  index: "application/vnd.oci.image.index.v1+json",
  manifest: "application/vnd.oci.image.manifest.v1+json",
  config: "application/vnd.oci.image.config.v1+json",
  layer: "application/vnd.oci.image.layer.v1.tar",
} as const;

export const DOCKER = {
  index: "application/vnd.docker.distribution.manifest.list.v2+json",
  manifest: "application/vnd.docker.distribution.manifest.v2+json",
  layer: "application/vnd.docker.image.rootfs.diff.tar",
} as const;

/** A digest becomes part of URLs and of paths in an archive. */
export const DIGEST = /^sha256:[0-9a-f]{64}$/;

const platform = z.object({ os: z.string(), architecture: z.string(), variant: z.string().optional() });
const descriptor = z.object({
  mediaType: z.string(),
  digest: z.string().regex(DIGEST),
  size: z.int().min(0),
  annotations: z.record(z.string(), z.string()).optional(),
});
const words = z.array(z.string()).nullish();

export const indexSchema = z.object({ manifests: z.array(descriptor.extend({ platform: platform.optional() })) });
export const manifestSchema = z.object({ config: descriptor, layers: z.array(descriptor) });
export const configSchema = z.looseObject({
  ...platform.shape,
  config: z.looseObject({ Env: words, Entrypoint: words }).nullish(),
  rootfs: z.looseObject({ diff_ids: z.array(z.string()) }),
  history: z.array(z.unknown()).nullish(),
});

export type Platform = z.output<typeof platform>;
export type Descriptor = z.output<typeof descriptor>;
export type Config = z.output<typeof configSchema>;

/** Content that is read only if it is needed, and again if a transfer fails. */
export interface Blob extends Descriptor {
  open(): AsyncIterable<Uint8Array>;
  /** The repository that has it, if it is a layer of the base. */
  readonly home?: { readonly registry: string; readonly repository: string };
}

export interface Image {
  readonly index: Blob;
  /** One for each platform. */
  readonly manifests: readonly Blob[];
  /** The layers and configs, each once. */
  readonly blobs: readonly Blob[];
}

export function digestOf(bytes: Uint8Array): string {
  return `sha256:${hash("sha256", bytes)}`;
}

export function blobOf(mediaType: string, bytes: Uint8Array): Blob {
  return {
    mediaType,
    digest: digestOf(bytes),
    size: bytes.length,
    async *open(): AsyncIterable<Uint8Array> {
      yield bytes;
    },
  };
}

export function jsonBlob(mediaType: string, value: object): Blob {
  return blobOf(mediaType, Buffer.from(JSON.stringify(value)));
}

export function descriptorOf({ mediaType, digest, size, annotations }: Descriptor): Descriptor {
  return { mediaType, digest, size, annotations };
}

export function mismatch(what: string, digest: string): UsageError {
  return new UsageError(`What ${what} sent does not match its digest, ${digest}.`);
}

/** The last chunk is held back until all is checked, so that no receiver ever gets the whole of a wrong blob. */
export async function* verified(
  chunks: AsyncIterable<Uint8Array>,
  { digest, size }: Descriptor,
  sender: string,
): AsyncIterable<Uint8Array> {
  const sum = createHash("sha256");
  let received = 0;
  let last: Uint8Array | undefined;
  for await (const chunk of chunks) {
    sum.update(chunk);
    received += chunk.length;
    if (received > size) break;
    if (received < size) yield chunk;
    else last = chunk;
  }
  if (received !== size || `sha256:${sum.digest("hex")}` !== digest) throw mismatch(sender, digest);
  if (last) yield last;
}

/** `undefined` if it is not JSON. The parser's own message would quote the text, which may be a secret. */
export function jsonIn(text: string | Buffer): unknown {
  try {
    return JSON.parse(String(text));
  } catch {
    return undefined;
  }
}
