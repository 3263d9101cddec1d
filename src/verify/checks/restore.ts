// The namespace is lost and comes back from a backup, as Velero brings it: with new uids and no owner references.
import { type JsonObject, valueAt } from "../../base/json.ts";
import { hasCode } from "../../client/errors.ts";
import type { KubeObject } from "../../object/metadata.ts";
import { eventually } from "../../testing/eventually.ts";
import { Violation } from "../report/verdict.ts";
import { labelOf, type Snapshot } from "../state/snapshot.ts";
import { type Scenario, scenario } from "../trial/scenario.ts";
import type { Subject } from "../trial/subject.ts";
import type { Trial } from "../trial/trial.ts";
import { assertNothingLeft } from "./deletion.ts";

export function restore(subject: Subject): Scenario[] {
  return [
    scenario("restore", subject, "without-status", (trial) => fromBackup(subject, trial, false)),
    scenario("restore", subject, "with-status", (trial) => fromBackup(subject, trial, true)),
  ];
}

async function fromBackup(subject: Subject, trial: Trial, withStatus: boolean): Promise<void> {
  const { lane, testbed } = trial;
  const backup = await subject.leadUpTo(trial, "change");
  const resource = backup.resource as KubeObject;
  const what = `new uids, no owner references${withStatus ? "" : " and no status"}`;
  trial.note(`Stop the operator, and restore the resource and its children from a backup, with ${what}.`);
  await lane.kill();
  // A claim stays in place, as its volume would. So does what other children need in order to exist.
  const stays = ({ kind }: KubeObject): boolean =>
    ["PersistentVolumeClaim", "CustomResourceDefinition", "Namespace"].includes(kind);
  for (const object of [...backup.children.filter(stays), ...backup.claims])
    await lane.client.patch(await testbed.kindOf(object), object, { metadata: { ownerReferences: null } });
  const lost = [...backup.children.filter((child) => !stays(child)), resource];
  await lose(trial, lost);
  // Nobody restores a Job, which would run again.
  for (const object of lost.filter((each) => each === resource || each.kind !== "Job"))
    await lane.client.create(await testbed.kindOf(object), asRestored(object), { fieldManager: "velero" });
  const status = valueAt(resource, ["status"]);
  if (withStatus && status) {
    await lane.client
      .patch(subject.sample.kind, resource.metadata.name, { status } as object, { subresource: "status" })
      .catch((error) => {
        if (!hasCode(error, 404)) throw error;
      });
  }
  trial.note("Start the operator.");
  await lane.start();
  const restored = await trial.expect(subject.endOf("create"), "After a restore");
  assertSecretsKept(subject, backup, restored);
  await trial.delete();
  await assertNothingLeft(subject, trial);
}

/** With no clean-up: the cluster that held them has gone. */
async function lose({ lane, testbed, pace }: Trial, objects: readonly KubeObject[]): Promise<void> {
  for (const object of objects) {
    const kind = await testbed.kindOf(object);
    if (object.metadata.finalizers) await lane.client.patch(kind, object, { metadata: { finalizers: null } });
    await lane.client.delete(kind, object, { propagationPolicy: "Background" });
    await eventually(async () => !(await lane.client.get(kind, object)), { timeout: pace.limitMs, interval: 25 });
  }
  await eventually(() => lane.pods().length === 0, { timeout: pace.kubernetesMs, interval: 25 }).catch(() => {});
}

function asRestored(object: KubeObject): JsonObject {
  const { status: _, metadata, ...body } = object as KubeObject & { status?: unknown; spec?: JsonObject };
  const { name, generateName, namespace, labels, annotations, finalizers } = metadata;
  const isAllotted = object.kind === "Service" && body.spec?.clusterIP !== "None";
  const spec = isAllotted ? { ...body.spec, clusterIP: undefined, clusterIPs: undefined } : body.spec;
  return { ...body, spec, metadata: { name, generateName, namespace, labels, annotations, finalizers } };
}

/** A generated value differs between any two runs, so only this run can tell that it has been replaced. */
function assertSecretsKept({ comparer }: Subject, backup: Snapshot, restored: Snapshot): void {
  for (const secret of backup.children.filter(({ kind }) => kind === "Secret")) {
    const now = restored.children.find((child) => labelOf(child) === labelOf(secret));
    const replaced = Object.entries(valueAt(secret, ["data"]) ?? {}).find(
      ([key, value]) =>
        now && valueAt(now, ["data", key]) !== value && !comparer.isExempt("restore", labelOf(secret), `data.${key}`),
    );
    if (replaced) throw new Violation(`After a restore, key ${replaced[0]} of ${labelOf(secret)} has a new value.`);
  }
}
