import fc from "fast-check";
import { expect, test } from "vitest";
import { CLASSES, changesFor, isAllowedNow, underWay } from "./changes.ts";
import { database, instance, password } from "./examples.ts";
import { tagList } from "./identity.ts";

const now = { ApplyImmediately: true };
const inGroup = (DBParameterGroupName: string) => ({ DBParameterGroups: [{ DBParameterGroupName }] });
const mysql = { engine: "mysql", version: "8.4" } as const;

test.for([
  ["a settled instance needs nothing", database(), instance(), []],
  ["storage below the minimum is met by it", database({ storageGB: 20 }), instance(), []],
  ["storage grows by a tenth at least", database({ storageGB: 21 }), instance(), [{ AllocatedStorage: 22, ...now }]],
  [
    "a tenth is rounded up",
    database({ storageGB: 56 }),
    instance({ AllocatedStorage: 55 }),
    [{ AllocatedStorage: 61, ...now }],
  ],
  [
    "a whole tenth is not",
    database({ storageGB: 51 }),
    instance({ AllocatedStorage: 50 }),
    [{ AllocatedStorage: 55, ...now }],
  ],
  [
    "large storage gets its baseline speed, keeps a higher one, and stops at RDS's maximum",
    database({ storageGB: 65_000 }),
    instance({ AllocatedStorage: 60_000, StorageType: "gp3", Iops: 20_000 }),
    [{ AllocatedStorage: 65_536, Iops: 20_000, StorageThroughput: 500, ...now }],
  ],
  ["more storage than asked for stays", database(), instance({ AllocatedStorage: 500 }), []],
  [
    "pending storage is not asked for again",
    database({ storageGB: 21 }),
    instance({ PendingModifiedValues: { AllocatedStorage: 22 } }),
    [],
  ],
  [
    "a pending change that the spec does not want is undone",
    database(),
    instance({ PendingModifiedValues: { MultiAZ: false } }),
    [{ MultiAZ: true, ...now }],
  ],
  [
    "the class follows the size",
    database({ instanceSize: "large" }),
    instance(),
    [{ DBInstanceClass: CLASSES.large, ...now }],
  ],
  [
    "minor versions compare as numbers",
    database({ version: "16.10" }),
    instance({ EngineVersion: "16.9" }),
    [{ EngineVersion: "16.10", ...now }],
  ],
  ["a minor version that moved by itself stays", database(), instance({ EngineVersion: "16.10-rds.20300101" }), []],
  ["a major version is never asked for", database({ version: "17.9" }), instance(), []],
  ["MySQL's third number is RDS's to choose", database(mysql), instance({ EngineVersion: "8.4.7" }), []],
  ["MySQL 8.0 to 8.4 is no minor upgrade", database(mysql), instance({ EngineVersion: "8.0.40" }), []],
  ["longer automated backups stay", database(), instance({ BackupRetentionPeriod: 35 }), []],
  [
    "shorter ones are lengthened",
    database(),
    instance({ BackupRetentionPeriod: 0 }),
    [{ BackupRetentionPeriod: 7, ...now }],
  ],
  ["public access is closed", database(), instance({ PubliclyAccessible: true }), [{ PubliclyAccessible: false }]],
  ["another password is replaced", database(), instance({}, { password: "old" }), [{ MasterUserPassword: "secret" }]],
  [
    "a pending password is waited for",
    database(),
    instance({ PendingModifiedValues: { MasterUserPassword: "****" } }, { password: "old" }),
    [],
  ],
  ["protection is turned on", database({ deletionProtection: true }), instance(), [{ DeletionProtection: true }]],
  [
    "our protection is turned off",
    database(),
    instance({ DeletionProtection: true }, { protection: "true" }),
    [{ DeletionProtection: false }],
  ],
  [
    "a group that the spec names is attached",
    database({ rds: { parameterGroup: "Tuned" } }),
    instance(inGroup("default.postgres16")),
    [{ DBParameterGroupName: "tuned", ...now }],
  ],
  ["a group that it does not name stays", database(), instance(inGroup("theirs"), { parameterGroup: "theirs" }), []],
  [
    "an enrollment in Extended Support stays",
    database(),
    instance({ EngineLifecycleSupport: "open-source-rds-extended-support" }),
    [],
  ],
  ["another's protection stays", database(), instance({ DeletionProtection: true }), []],
] as const)("%s", ([, { spec }, seen, wanted]) => {
  expect(changesFor(spec, seen, password).map(({ modify }) => modify)).toEqual(wanted);
});

test("protection is marked as ours before it is on, and until after it is off", () => {
  const on = database({ deletionProtection: true }).spec;
  expect(changesFor(on, instance())).toMatchObject([{ tagBefore: { protection: "true" } }]);
  expect(changesFor(on, instance({ DeletionProtection: true }))).toEqual([]);
  expect(changesFor(database().spec, instance({}, { protection: "true" }))).toMatchObject([
    { modify: undefined, tagAfter: { protection: "false" } },
  ]);
});

test.for([
  ["available", ["storage", "class"]],
  ["storage-full", ["storage"]],
  ["modifying", []],
  ["pondering", []],
] as const)("an instance that is %s takes %j", ([DBInstanceStatus, wanted]) => {
  const seen = instance({ DBInstanceStatus });
  const changes = changesFor(database({ storageGB: 30, instanceSize: "large" }).spec, seen);
  expect(changes.filter((change) => isAllowedNow(change, seen)).map(({ name }) => name)).toEqual(wanted);
});

test.for([
  ["default.postgres16", undefined, undefined],
  ["theirs", undefined, "theirs"],
  ["theirs", "theirs", undefined],
  ["default.postgres16", "theirs", "default.postgres16"],
])("an instance in the group %s with the tag %s is tagged %s", ([group, parameterGroup, wanted]) => {
  const [change] = changesFor(database().spec, instance(inGroup(group), { parameterGroup }));
  expect(change?.tagAfter?.parameterGroup).toBe(wanted);
});

test("one round of changes settles any instance, is not repeated while pending, and lowers nothing", () => {
  const minor = fc.integer({ min: 0, max: 12 });
  const specs = fc.record({
    storageGB: fc.integer({ min: 1, max: 100 }),
    instanceSize: fc.constantFrom("small", "medium", "large"),
    highAvailability: fc.boolean(),
    deletionProtection: fc.boolean(),
    version: minor.map((number) => `16.${number}`),
  });
  const instances = fc.record({
    AllocatedStorage: fc.integer({ min: 20, max: 120 }),
    DBInstanceClass: fc.constantFrom(...Object.values(CLASSES)),
    MultiAZ: fc.boolean(),
    DeletionProtection: fc.boolean(),
    BackupRetentionPeriod: fc.integer({ min: 0, max: 35 }),
    EngineVersion: minor.map((number) => `16.${number}`),
  });
  const property = fc.property(specs, instances, fc.boolean(), (wanted, fields, ours) => {
    const { spec } = database(wanted);
    const before = instance(fields, { protection: String(ours), password: "old" });
    const changes = changesFor(spec, before, password);
    const { MasterUserPassword: _, ...asked } = Object.assign({}, ...changes.map(({ modify }) => modify));
    const tags = changes.flatMap(({ tagBefore, tagAfter }) => tagList({ ...tagBefore, ...tagAfter }));
    const after = { ...before, ...asked, TagList: [...tags, ...(before.TagList ?? [])] };
    expect(changesFor(spec, after, password)).toEqual([]);
    expect(underWay(spec, after)).toEqual([]);

    const { TagList, DeletionProtection } = after;
    const accepted = { ...before, TagList, DeletionProtection, PendingModifiedValues: asked };
    expect(changesFor(spec, accepted, password)).toEqual([]);
    for (const { name, modify } of changes)
      if (modify?.ApplyImmediately) expect(underWay(spec, accepted)).toContain(name);

    if (asked.AllocatedStorage)
      expect(asked.AllocatedStorage * 10).toBeGreaterThanOrEqual(fields.AllocatedStorage * 11);
    expect(Number(after.EngineVersion.slice(3))).toBeGreaterThanOrEqual(Number(fields.EngineVersion.slice(3)));
    expect(after.BackupRetentionPeriod).toBeGreaterThanOrEqual(fields.BackupRetentionPeriod);
    if (!ours && fields.DeletionProtection) expect(after.DeletionProtection).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
