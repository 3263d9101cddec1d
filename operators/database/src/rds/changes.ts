// What stands between an instance and its spec. Pure.
// 1. Nothing that RDS already has pending is asked for again.
// 2. Storage, the version and the days of automated backups never go down.
// 3. Only protection that the operator turned on is turned off.
// 4. A field of `spec.rds` that is not set changes nothing.
import type { DBInstance, ModifyDBInstanceMessage } from "@aws-sdk/client-rds";
import type { Database } from "../database.ts";
import { MOST_STORAGE_GB } from "../tuning/fields.ts";
import { isEnrolled, lifecycleOf } from "./extended-support.ts";
import { type TagValues, tagOf } from "./identity.ts";
import { groupOf, unlessDefault, wantedGroupOf } from "./parameter-group.ts";
import { stateOf } from "./states.ts";
import { isMinorUpgrade } from "./versions.ts";

type Spec = Database["spec"];

export const CLASSES = { small: "db.t4g.small", medium: "db.m6g.large", large: "db.m6g.xlarge" } as const;
const MIN_STORAGE_GIB = 20;

/** One modification. They are sent apart, so that one which RDS refuses holds up no other. */
export interface Change {
  readonly name: string;
  readonly tagBefore?: TagValues;
  readonly modify?: Omit<ModifyDBInstanceMessage, "DBInstanceIdentifier">;
  readonly tagAfter?: TagValues;
}

export interface MasterPassword {
  readonly text: string;
  readonly stamp: string;
}

export function storageOf(spec: Spec): number {
  return Math.max(MIN_STORAGE_GIB, spec.storageGB);
}

/** Most urgent first. */
export function changesFor(spec: Spec, instance: DBInstance, password?: MasterPassword): Change[] {
  const next = { ...instance, ...instance.PendingModifiedValues };
  const { AllocatedStorage: storage = 0, BackupRetentionPeriod: days = 0 } = next;
  const grown = Math.max(storageOf(spec), Math.min(MOST_STORAGE_GB, Math.ceil((storage * 11) / 10)));
  const now = (name: string, modify: Change["modify"]): Change => ({
    name,
    modify: { ...modify, ApplyImmediately: true },
  });
  const group = wantedGroupOf(spec);
  const enrolled = spec.rds?.extendedSupport;
  const changes = [
    password && passwordChange(instance, password),
    protectionChange(spec, instance),
    instance.PubliclyAccessible && { name: "public access", modify: { PubliclyAccessible: false } },
    tagCopyingChange(instance),
    groupTagChange(instance),
    storage < storageOf(spec) && now("storage", { AllocatedStorage: grown, ...speedOf(next, grown) }),
    days < spec.backup.retentionDays && now("retention", { BackupRetentionPeriod: spec.backup.retentionDays }),
    group && group !== groupOf(instance) && now("parameter group", { DBParameterGroupName: group }),
    enrolled !== undefined &&
      enrolled !== isEnrolled(instance) &&
      now("Extended Support", { EngineLifecycleSupport: lifecycleOf(enrolled) }),
    Boolean(next.MultiAZ) !== spec.highAvailability && now("Multi-AZ", { MultiAZ: spec.highAvailability }),
    next.DBInstanceClass !== CLASSES[spec.instanceSize] &&
      now("class", { DBInstanceClass: CLASSES[spec.instanceSize] }),
    isMinorUpgrade(spec, next.EngineVersion) && now("version", { EngineVersion: spec.version }),
  ];
  return changes.filter((change) => typeof change === "object");
}

/** From 400 GiB on, gp3 has a higher baseline and refuses less. Below that, it refuses to be told any. */
function speedOf({ StorageType, Iops = 0, StorageThroughput = 0 }: DBInstance, storage: number): Change["modify"] {
  if (StorageType !== "gp3" || storage < 400) return undefined;
  return { Iops: Math.max(Iops, 12_000), StorageThroughput: Math.max(StorageThroughput, 500) };
}

export function isAllowedNow({ name }: Change, instance: DBInstance): boolean {
  const { modifies } = stateOf(instance);
  return modifies === "all" || modifies === name;
}

/** What the spec asks for, and RDS has accepted but not done. */
export function underWay(spec: Spec, instance: DBInstance): string[] {
  const asked = new Set(changesFor(spec, instance).map(({ name }) => name));
  const undone = changesFor(spec, { ...instance, PendingModifiedValues: {} }).map(({ name }) => name);
  const password = instance.PendingModifiedValues?.MasterUserPassword ? ["password"] : [];
  return [...password, ...undone.filter((name) => !asked.has(name))];
}

function passwordChange(instance: DBInstance, { text, stamp }: MasterPassword): Change | undefined {
  if (tagOf(instance, "password") === stamp || instance.PendingModifiedValues?.MasterUserPassword) return undefined;
  return { name: "password", modify: { MasterUserPassword: text }, tagAfter: { password: stamp } };
}

/** The tag goes on first and comes off last, so a crash between the calls never leaves ours looking like another's. */
export function protectionChange({ deletionProtection: wanted }: Spec, instance: DBInstance): Change | undefined {
  const name = "deletion protection";
  const modify = Boolean(instance.DeletionProtection) === wanted ? undefined : { DeletionProtection: wanted };
  if (wanted) return modify && { name, tagBefore: { protection: "true" }, modify };
  return tagOf(instance, "protection") === "true" ? { name, modify, tagAfter: { protection: "false" } } : undefined;
}

/** A final snapshot can get its owner tag in no other way. */
export function tagCopyingChange(instance: DBInstance): Change | undefined {
  return instance.CopyTagsToSnapshot ? undefined : { name: "tag copying", modify: { CopyTagsToSnapshot: true } };
}

/** RDS copies the tag to the final snapshot and to its automated ones. It follows a group that a person attached too. */
export function groupTagChange(instance: DBInstance): Change | undefined {
  const parameterGroup = groupOf(instance);
  const isTrue = unlessDefault(tagOf(instance, "parameterGroup")) === unlessDefault(parameterGroup);
  return isTrue || !parameterGroup ? undefined : { name: "parameter group's tag", tagAfter: { parameterGroup } };
}
