// Two parts of Kubernetes look for new kinds only every 30 s, and would make a test wait that long after `install`:
// - The garbage collector. The controller manager is restarted.
// - The admission check of `blockOwnerDeletion`, which refuses an owner whose kind it does not know yet. It is waived
//   until it has caught up.
// Any process may install, but only the one that started the cluster can do both: it is told through a file.
import { randomUUID } from "node:crypto";
import { watch } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "../../client/client.ts";
import { CustomResourceDefinition } from "../../kinds/apiextensions.ts";
import { ClusterRole, ClusterRoleBinding } from "../../kinds/rbac.ts";
import type { ControlPlane } from "./control-plane.ts";
import { type CrdSource, installCrds, manifestOf } from "./crds.ts";

const MAILBOX = "late-crds";
const WAIVER = "trimtab-late-crd";
const WAIVER_MS = 32_000;
// Leaves the controllers time to work when CRDs arrive one after another.
const BETWEEN_RESTARTS_MS = 3000;

export async function installLateCrds(client: Client, folder: string, sources: readonly CrdSource[]): Promise<void> {
  const manifests = sources.map(manifestOf);
  const stored = await Promise.all(
    manifests.map(({ metadata }) => client.get(CustomResourceDefinition, metadata?.name ?? "")),
  );
  if (stored.every(Boolean)) return installCrds(client, manifests);
  const name = `${WAIVER}-${randomUUID()}`;
  await client.create(ClusterRoleBinding, {
    metadata: { name },
    roleRef: { apiGroup: ClusterRole.group, kind: "ClusterRole", name: WAIVER },
    subjects: [{ apiGroup: ClusterRole.group, kind: "Group", name: "system:authenticated" }],
  });
  try {
    await installCrds(client, manifests);
  } finally {
    await writeFile(join(folder, MAILBOX, name), "");
  }
}

/** Answers `installLateCrds` until the signal aborts. */
export async function serveLateCrds(client: Client, plane: ControlPlane, signal: AbortSignal): Promise<void> {
  // The check is skipped for whoever may finalize the object named "*". No object has that name: nothing is granted.
  await client.create(ClusterRole, {
    metadata: { name: WAIVER },
    rules: [{ apiGroups: ["*"], resources: ["*/finalizers"], resourceNames: ["*"], verbs: ["update"] }],
  });
  const idle = (delayMs: number): Promise<void> => sleep(delayMs, undefined, { ref: false });
  const endWaiver = async (name: string): Promise<void> => {
    await idle(WAIVER_MS);
    const end = (): Promise<boolean> => client.delete(ClusterRoleBinding, name, { signal }).then(() => true);
    while (!signal.aborted && !(await end().catch(() => false))) await idle(1000);
  };
  let restarts = Promise.resolve();
  let queued = false;
  const mailbox = join(plane.folder, MAILBOX);
  await mkdir(mailbox);
  watch(mailbox, { persistent: false, signal }, (_, name) => {
    if (!name?.startsWith(WAIVER)) return;
    void endWaiver(name);
    if (queued) return;
    queued = true;
    restarts = restarts.then(async () => {
      queued = false;
      await plane.restartControllerManager();
      await idle(BETWEEN_RESTARTS_MS);
    });
  });
}
