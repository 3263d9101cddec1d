// The garbage collector looks for new kinds only every 30 s, so `install` has the controller manager restarted.
// Any process may install, but only the one that started the cluster can restart: it is told through a file.
import { randomUUID } from "node:crypto";
import { watch } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "../../client/client.ts";
import { CustomResourceDefinition } from "../../kinds/apiextensions.ts";
import type { ControlPlane } from "./control-plane.ts";
import { type CrdSource, installCrds, manifestOf } from "./crds.ts";

const MAILBOX = "late-crds";
const LETTER = "installed-";
// Leaves the controllers time to work when CRDs arrive one after another.
const BETWEEN_RESTARTS_MS = 3000;

export async function installLateCrds(client: Client, folder: string, sources: readonly CrdSource[]): Promise<void> {
  const manifests = sources.map(manifestOf);
  const stored = await Promise.all(
    manifests.map(({ metadata }) => client.get(CustomResourceDefinition, metadata?.name ?? "")),
  );
  try {
    await installCrds(client, manifests);
  } finally {
    if (!stored.every(Boolean)) await writeFile(join(folder, MAILBOX, LETTER + randomUUID()), "");
  }
}

/** Answers `installLateCrds` until the signal aborts. */
export async function serveLateCrds(plane: ControlPlane, signal: AbortSignal): Promise<void> {
  let restarts = Promise.resolve();
  let queued = false;
  const mailbox = join(plane.folder, MAILBOX);
  await mkdir(mailbox);
  watch(mailbox, { persistent: false, signal }, (_, name) => {
    if (queued || !name?.startsWith(LETTER)) return;
    queued = true;
    restarts = restarts.then(async () => {
      queued = false;
      await plane.restartControllerManager();
      await sleep(BETWEEN_RESTARTS_MS, undefined, { ref: false });
    });
  });
}
