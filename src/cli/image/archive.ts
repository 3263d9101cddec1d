// An image as an OCI layout in a tar file, which is what `ctr images import` and `kind load image-archive` read.
import { type FileHandle, open, rename, rm } from "node:fs/promises";
import { UsageError } from "../../base/errors.ts";
import { type Blob, descriptorOf, type Image, OCI } from "./oci.ts";
import { withTransfer } from "./progress.ts";
import { nameOf, type Reference } from "./reference.ts";
import { retrying } from "./registry/failures.ts";
import { END_OF_ARCHIVE, tarFile, tarHeader, tarPadding } from "./tar.ts";

/** An earlier file is replaced only once the new one is whole. */
export async function writeArchive(path: string, name: Reference, image: Image, signal: AbortSignal): Promise<void> {
  const partial = `${path}.partial`;
  try {
    const file = await open(partial, "w");
    await withTransfer("Wrote", [image.index, ...image.manifests, ...image.blobs], (blobs) =>
      fill(file, frontOf(name, image), blobs, signal),
    ).finally(() => file.close());
    await rename(partial, path);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    const { syscall, code } = error as NodeJS.ErrnoException;
    throw syscall ? new UsageError(`Cannot write ${path} (${code}).`) : error;
  }
}

function frontOf(name: Reference, { index }: Image): Buffer {
  // containerd takes the first as it is, and the kubelet asks for the full name.
  const annotations = { "io.containerd.image.name": nameOf(name), "org.opencontainers.image.ref.name": name.tag };
  const manifests = [{ ...descriptorOf(index), annotations }];
  const json = (path: string, value: object): Buffer => tarFile(path, Buffer.from(JSON.stringify(value)));
  return Buffer.concat([
    json("oci-layout", { imageLayoutVersion: "1.0.0" }),
    json("index.json", { schemaVersion: 2, mediaType: OCI.index, manifests }),
    tarHeader("blobs/"),
    tarHeader("blobs/sha256/"),
  ]);
}

async function fill(file: FileHandle, front: Buffer, blobs: readonly Blob[], signal: AbortSignal): Promise<void> {
  let position = 0;
  const write = async (bytes: Uint8Array): Promise<void> => {
    // A disk that is filling up takes a part, and fails only the next write.
    for (let done = 0; done < bytes.length; ) {
      const { bytesWritten } = await file.write(bytes, done, bytes.length - done, position);
      done += bytesWritten;
      position += bytesWritten;
    }
  };
  await write(front);
  for (const blob of blobs) {
    await write(tarHeader(`blobs/${blob.digest.replace(":", "/")}`, blob.size));
    const start = position;
    await retrying(signal, async () => {
      position = start;
      for await (const chunk of blob.open()) await write(chunk);
    });
    await write(tarPadding(blob.size));
  }
  await write(END_OF_ARCHIVE);
}
