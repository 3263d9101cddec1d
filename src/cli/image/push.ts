import { Semaphore } from "../../base/semaphore.ts";
import { note } from "../output.ts";
import type { Image } from "./oci.ts";
import { megabytes, withTransfer } from "./progress.ts";
import type { Repository } from "./registry/repository.ts";

const PARALLEL_UPLOADS = 4;

/** The tag moves last, so it never names an image that lacks a part. */
export async function push(target: Repository, { index, manifests, blobs }: Image): Promise<void> {
  const { tag } = target.reference;
  if (await target.hasManifest(index, tag)) return note("The registry has this image already.");
  const turns = new Semaphore(PARALLEL_UPLOADS);
  const wereSent = await withTransfer("Uploaded", blobs, (watched, skip) =>
    Promise.all(
      watched.map(async (blob) => {
        const wasSent = await turns.run(() => target.putBlob(blob));
        if (!wasSent) skip(blob);
        return wasSent;
      }),
    ),
  );
  for (const manifest of manifests) {
    if (!(await target.hasManifest(manifest, manifest.digest))) await target.putManifest(manifest, manifest.digest);
  }
  await target.putManifest(index, tag);
  const uploaded = blobs.filter((_blob, place) => wereSent[place]);
  note(`Uploaded ${uploaded.length} of ${blobs.length} blobs: ${megabytes(uploaded)} of ${megabytes(blobs)}.`);
}
