import { syncArchive } from "../archive/sync.ts";
import { backUp, restore } from "../backup/dumps.ts";
import type { FindImage } from "../backup/image.ts";
import type { Provider } from "../provider.ts";
import { deleteServer } from "./delete.ts";
import { ensure, observe } from "./instance.ts";

export function inClusterProvider(findImage: FindImage): Provider {
  const ensureServer: Provider["ensure"] = (run, password) => ensure(run, password, findImage);
  return {
    observe,
    ensure: ensureServer,
    backUp: (run, ready) => syncArchive(run, ready, findImage).then(() => backUp(run, ready, findImage)),
    restore: (run) => restore(run, findImage),
    delete: (run) => deleteServer(run, ensureServer, findImage),
  };
}
