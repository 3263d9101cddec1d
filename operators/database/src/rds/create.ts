import type { CreateDBInstanceMessage, DBSnapshot, RestoreDBInstanceFromDBSnapshotMessage } from "@aws-sdk/client-rds";
import type { Database } from "../database.ts";
import { ADMIN_USER, PORTS } from "../names.ts";
import type { Instance, Note } from "../provider.ts";
import type { Refusal } from "./api.ts";
import { CLASSES, type MasterPassword, storageOf } from "./changes.ts";
import { lifecycleOf, whyNotUnenrolled } from "./extended-support.ts";
import { holdsDataOf, type Identity, ownTags, type TagValues, tagList, tagOf } from "./identity.ts";
import { groupOf, unlessDefault, wantedGroupOf } from "./parameter-group.ts";
import { chooseHistory, historiesOf } from "./point-in-time.ts";
import { awaited, refused, whyNotCreate } from "./report.ts";
import type { Session } from "./session.ts";
import { standardSupportOf } from "./support-calendar.ts";
import { chooseVersion, versionRefusal } from "./versions.ts";

type Shape = Omit<CreateDBInstanceMessage & RestoreDBInstanceFromDBSnapshotMessage, "Engine">;

/** An ARN is left out, as it can name a snapshot that another account shares. Automated ones start with `rds:`. */
const SNAPSHOT_NAME = /^(rds:)?[a-z](-?[a-z0-9])*$/i;

/** Makes the instance that RDS does not show. The identifier is what keeps a repeat from making a second. */
export async function create(session: Session, password: MasterPassword): Promise<Instance> {
  const { database, identity, api } = session;
  const { restoreFrom, engine } = database.spec;
  const objection = whyNotCreate(identity, database);
  if (objection) return refused(objection);
  if (restoreFrom?.database) return restoreMoment(session, restoreFrom.database, restoreFrom.time);
  if (restoreFrom) return restore(session, restoreFrom.snapshot);
  const version = chooseVersion(database.spec, await api.versions(engine));
  if (typeof version !== "string") return refused(version);
  const unpaid = await whyUnpaid(session, version);
  if (unpaid) return refused(unpaid);
  const refusal = await api.create({
    ...shapeOf(session, wantedGroupOf(database.spec), { password: password.stamp }),
    Engine: engine,
    EngineVersion: version,
    AllocatedStorage: storageOf(database.spec),
    StorageEncrypted: true,
    MasterUsername: ADMIN_USER,
    MasterUserPassword: password.text,
  });
  return outcomeOf(session, refusal);
}

async function restore(session: Session, name: string | undefined): Promise<Instance> {
  const { database, identity, api } = session;
  if (!name) {
    return refused({
      reason: "RestoreRefused",
      message: "RDS restores from restoreFrom.snapshot or restoreFrom.database, not from a path.",
    });
  }
  const snapshot = SNAPSHOT_NAME.test(name) ? await api.snapshot(name) : undefined;
  const objection = whyNotRestore(snapshot, identity, database);
  if (objection) return refused(objection);
  if (snapshot?.Status !== "available") {
    return awaited({ reason: "SnapshotNotReady", message: `Snapshot ${name} has the status ${snapshot?.Status}.` });
  }
  // RDS would not refuse. It would upgrade the restored data to a later major version.
  const unpaid = await whyUnpaid(session, snapshot.EngineVersion);
  if (unpaid) return refused(unpaid);
  const group = wantedGroupOf(database.spec) ?? unlessDefault(await groupAt(session, snapshot));
  // It comes up with the snapshot's password, version and storage, which are then modified like any others.
  const shape = shapeOf(session, group, { restoredFrom: name, password: "unset" });
  return outcomeOf(session, await api.restore({ ...shape, DBSnapshotIdentifier: name }));
}

async function restoreMoment(session: Session, name: string, time: string | undefined): Promise<Instance> {
  const { database, api } = session;
  const choice = chooseHistory(await historiesOf(session, name), database, Date.now());
  if ("refuse" in choice) return refused(choice.refuse);
  if ("wait" in choice) return awaited(choice.wait);
  const { backup, parameterGroup } = choice.history;
  const unpaid = await whyUnpaid(session, backup.EngineVersion);
  if (unpaid) return refused(unpaid);
  const group = wantedGroupOf(database.spec) ?? unlessDefault(parameterGroup);
  const restoredFrom = `${backup.DBInstanceIdentifier}@${time ?? "latest"}`;
  const { DBInstanceIdentifier, ...shape } = shapeOf(session, group, { restoredFrom, password: "unset" });
  const refusal = await api.restoreMoment({
    ...shape,
    TargetDBInstanceIdentifier: DBInstanceIdentifier,
    SourceDbiResourceId: backup.DbiResourceId,
    ...(time ? { RestoreTime: new Date(time) } : { UseLatestRestorableTime: true }),
  });
  return outcomeOf(session, refusal);
}

async function whyUnpaid(session: Session, version: string | undefined): Promise<Note | undefined> {
  return whyNotUnenrolled(session.database.spec, await standardSupportOf(session, version), Date.now());
}

/** For a snapshot without the tag, the best evidence is the group that its instance has now. */
async function groupAt({ database: { spec }, api }: Session, snapshot: DBSnapshot): Promise<string | undefined> {
  const tagged = tagOf(snapshot, "parameterGroup");
  if (tagged || !snapshot.DBInstanceIdentifier) return tagged;
  const source = await api.instance(snapshot.DBInstanceIdentifier);
  // A group fits only one major version.
  const fits = source?.DbiResourceId === snapshot.DbiResourceId && !versionRefusal(spec, source?.EngineVersion);
  return fits ? groupOf(source) : undefined;
}

export function whyNotRestore(
  snapshot: DBSnapshot | undefined,
  identity: Identity,
  database: Database,
): Note | undefined {
  const { restoreFrom } = database.spec;
  const reason = "RestoreRefused";
  // One answer for both, so that a tenant learns nothing of others' snapshots.
  if (!snapshot || !tagOf(snapshot, "owner")?.startsWith(identity.tenant)) {
    return { reason, message: `No Database of this namespace has a snapshot named ${restoreFrom?.snapshot}.` };
  }
  if (!holdsDataOf(snapshot, database)) {
    return { reason, message: `Snapshot ${restoreFrom?.snapshot} has another engine or databaseName.` };
  }
  return versionRefusal(database.spec, snapshot.EngineVersion);
}

/** What a restore would otherwise take from the account's defaults, not from the snapshot. */
function shapeOf(
  { database, identity, settings }: Session,
  parameterGroup: string | undefined,
  tags: TagValues,
): Shape {
  const { spec } = database;
  return {
    DBInstanceIdentifier: identity.id,
    DBInstanceClass: CLASSES[spec.instanceSize],
    MultiAZ: spec.highAvailability,
    Port: PORTS[spec.engine],
    StorageType: "gp3",
    PubliclyAccessible: false,
    DBSubnetGroupName: settings.subnetGroup,
    VpcSecurityGroupIds: [...settings.securityGroups],
    DBParameterGroupName: parameterGroup,
    EngineLifecycleSupport: lifecycleOf(spec.rds?.extendedSupport),
    AutoMinorVersionUpgrade: true,
    BackupRetentionPeriod: spec.backup.retentionDays,
    CopyTagsToSnapshot: true,
    DeletionProtection: spec.deletionProtection,
    Tags: tagList({
      ...ownTags(identity, database),
      protection: String(spec.deletionProtection),
      parameterGroup,
      ...tags,
    }),
  };
}

function outcomeOf({ ctx, identity }: Session, refusal: Refusal | undefined): Instance {
  if (refusal && !refusal.isRace) return refused({ reason: "CreateRefused", message: refusal.message });
  if (!refusal) ctx.event("Creating", `Asked RDS for instance ${identity.id}.`);
  // Soon, as the annotation is written only once RDS shows the instance.
  ctx.requeueAfter("2s");
  return awaited({ reason: "InstanceNotReady", message: `RDS is creating instance ${identity.id}.` });
}
