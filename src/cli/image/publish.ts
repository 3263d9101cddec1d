import { abortScope } from "../../base/signals.ts";
import { note, withProgress } from "../output.ts";
import { writeArchive } from "./archive.ts";
import { assemble } from "./assemble.ts";
import { readBase } from "./base.ts";
import { type Files, layerOf } from "./layer.ts";
import { push } from "./push.ts";
import { nameOf } from "./reference.ts";
import { Repository } from "./registry/repository.ts";
import type { ImageRequest } from "./request.ts";

/** Makes the image of these files, and puts it where the request says. Returns its name with its digest. */
export async function publish(files: Files, request: ImageRequest, env: NodeJS.ProcessEnv): Promise<string> {
  const { name, base, platforms, output } = request;
  const { signal, abort } = abortScope();
  const network = { env, signal };
  try {
    const { digest, images } = await withProgress(`Reading ${nameOf(base)}`, async () =>
      readBase(await Repository.toRead(network, base), platforms),
    );
    note(`Building for ${platforms.join(", ")} on ${nameOf(base)}@${digest}`);
    const image = assemble(images, layerOf(files));
    if (request.push) {
      const target = await withProgress(`Reaching ${name.registry}`, () => Repository.toWrite(network, name, base));
      await push(target, image);
    } else if (output) {
      await writeArchive(output, name, image, signal);
      note(`Wrote ${output}`);
    } else note("Nothing was stored. To keep the image, add --push or --output.");
    return `${nameOf(name)}@${image.index.digest}`;
  } finally {
    // When one transfer fails, the others would keep the process alive.
    abort();
  }
}
