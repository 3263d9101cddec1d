// The part that `uninstall` and `undeploy` share. Whatever can refuse does so before the first deletion.
import { messageOf, UsageError } from "../../base/errors.ts";
import { Semaphore } from "../../base/semaphore.ts";
import { hasCode } from "../../client/errors.ts";
import { asksForPause } from "../../controller/pause/marks.ts";
import { CustomResourceDefinition } from "../../kinds/apiextensions.ts";
import { resourceName } from "../../object/kind.ts";
import { withProgress } from "../output.ts";
import { plain, some } from "../text.ts";
import { installedCrds, storedKindOf } from "./crds.ts";
import { awaitsOperator } from "./finalizers.ts";
import { type Located, listMetadata, nameOf } from "./objects.ts";
import { presenceOf } from "./presence.ts";
import type { Project } from "./project.ts";
import { waitFor } from "./wait.ts";

export interface RemovalOptions {
  readonly yes?: boolean;
  readonly assumeRunning?: boolean;
  readonly timeout: number;
}

interface Removal {
  readonly crds: readonly CustomResourceDefinition[];
  readonly resources: readonly Located[];
  /** What the user must consent to. */
  readonly losses: readonly string[];
}

const CONCURRENCY = 8;

/** Changes nothing. `alsoHeld` are other objects whose cleanup is yet to run. */
export async function planRemoval(
  project: Project,
  options: RemovalOptions,
  alsoHeld: readonly Located[] = [],
): Promise<Removal> {
  const crds = await installedCrds(project.client, project.operator);
  const resources = await resourcesOf(project, crds).catch((error) => {
    throw new UsageError(
      `${plain(messageOf(error))}\nNothing was removed. \`trimtab doctor\` may say why they cannot be read.`,
    );
  });
  const held = [...resources.filter((each) => awaitsOperator(project.operator, each)), ...alsoHeld];
  const paused = [...resources, ...alsoHeld].filter(({ object }) => asksForPause(object));
  if (paused[0]) {
    throw new UsageError(
      `These are paused, so their deletion would wait: ${namesOf(paused)}.\n` +
        `Nothing was removed. Resume them first, as with \`trimtab resume ${resourceName(paused[0].kind)} --all -A\`.`,
    );
  }
  if (held.length > 0 && !options.assumeRunning && !(await isRunning(project))) {
    throw new UsageError(
      `No operator seems to be running, and deleting these needs its cleanup: ${namesOf(held)}.\n` +
        "Nothing was removed. Start it with `trimtab deploy` or `trimtab run`, or ask `trimtab doctor` why it is down. " +
        "One that runs without --leader-elect leaves no trace in the cluster: pass --assume-running then.",
    );
  }
  await eachOf(resources, async ({ kind, object: { metadata } }) => {
    const { name, namespace } = metadata;
    await project.backend.send({ verb: "delete", kind, name, namespace, body: { dryRun: ["All"] } }).catch((error) => {
      if (!hasCode(error, 404)) throw new UsageError(`${plain(messageOf(error))}\nNothing was removed.`);
    });
  });
  const count = `${resources.length} resource${resources.length > 1 ? "s" : ""}`;
  return {
    crds,
    resources,
    losses: resources.length > 0 ? [`deletes ${count} and all children: ${namesOf(resources)}`] : [],
  };
}

/** Resources go first and CRDs next, both while the operator still runs their cleanup and conversion. */
export async function removeCrds(project: Project, removal: Removal, { timeout }: RemovalOptions): Promise<void> {
  const { client } = project;
  const next = "The operator is left in place. `trimtab doctor` says what holds things up. Run this again afterwards.";
  await eachOf(removal.resources, ({ kind, object }) => client.delete(kind, object));
  const agreed = new Set(removal.resources.map(({ object }) => object.metadata.uid));
  await waitFor({ limitMs: timeout, next, intervalMs: 500 }, async () => {
    const left = await resourcesOf(project, removal.crds);
    // Consent to deleting every resource covers one that an operator makes meanwhile. With none, none was asked for.
    if (agreed.size === 0 && left.length > 0)
      throw new UsageError(`${namesOf(left)} has just been created. Nothing was removed.`);
    await eachOf(
      left.filter(({ object }) => !object.metadata.deletionTimestamp),
      ({ kind, object }) => client.delete(kind, object),
    );
    const finalizers = new Set(left.flatMap(({ object }) => object.metadata.finalizers ?? []));
    return left.length > 0 ? `the cleanup of ${namesOf(left)}, held by ${some([...finalizers])}` : undefined;
  });
  if (agreed.size > 0) console.log(`${namesOf(removal.resources)} deleted`);
  for (const crd of removal.crds) await client.delete(CustomResourceDefinition, crd);
  for (const crd of removal.crds) {
    const isThere = async (): Promise<boolean> => (await client.get(CustomResourceDefinition, crd)) !== undefined;
    await waitFor({ limitMs: timeout, next }, async () => ((await isThere()) ? `${nameOf(crd)} to go` : undefined));
    console.log(`${nameOf(crd)} deleted`);
  }
}

async function resourcesOf({ backend }: Project, crds: readonly CustomResourceDefinition[]): Promise<Located[]> {
  const lists = await Promise.all(
    crds.map(storedKindOf).map(async (kind) => (await listMetadata(backend, kind)).map((object) => ({ kind, object }))),
  );
  return lists.flat();
}

async function isRunning({ client, operator }: Project): Promise<boolean> {
  const { deployment, elects, leader } = await withProgress("Looking for the operator", () =>
    presenceOf(client, operator.name),
  );
  return Boolean(leader || (!elects && deployment?.status?.availableReplicas));
}

export async function eachOf<T>(items: readonly T[], act: (item: T) => Promise<unknown>): Promise<void> {
  const turns = new Semaphore(CONCURRENCY);
  let hasFailed = false;
  const actOnce = async (item: T): Promise<unknown> => (hasFailed ? undefined : act(item));
  await Promise.all(items.map((item) => turns.run(() => actOnce(item)))).catch((error) => {
    hasFailed = true;
    throw error;
  });
}

export function namesOf(objects: readonly Located[]): string {
  return plain(some(objects.map(({ object }) => nameOf(object))));
}
