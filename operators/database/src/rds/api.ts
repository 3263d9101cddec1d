// The calls that the operator makes to RDS. The SDK is loaded by the first of them.
import type * as sdk from "@aws-sdk/client-rds";
import { httpsAgent } from "trimtab";
import type { Settings } from "./settings.ts";

/** RDS understood the request and said no, so asking again at once is pointless. */
export class Refusal extends Error {
  /** The SDK's name for it, such as InvalidParameterCombination. */
  readonly code: string;

  constructor(action: string, cause: Error) {
    super(`RDS refused ${action} (${cause.name}): ${cause.message}`, { cause });
    this.code = cause.name;
  }

  /** Another request, perhaps our own, got there first. The next look at RDS shows what it did. */
  get isRace(): boolean {
    return /AlreadyExists|^InvalidDB(Instance|Snapshot)State/.test(this.code);
  }

  get isSnapshotQuota(): boolean {
    return this.code.startsWith("SnapshotQuotaExceeded");
  }
}

/** Reads throw every failure. Writes return a refusal, and throw the rest. */
export interface Api {
  instance(id: string): Promise<sdk.DBInstance | undefined>;
  snapshot(name: string): Promise<sdk.DBSnapshot | undefined>;
  /** Manual and automated ones. */
  snapshotsOf(id: string): Promise<sdk.DBSnapshot[]>;
  /** Those of the instance, and those that earlier instances with its identifier have left. */
  automatedBackupsOf(id: string): Promise<sdk.DBInstanceAutomatedBackup[]>;
  /** The versions that a new instance can have. */
  versions(engine: string): Promise<string[]>;
  /** The versions that an instance of this one, which may be retired, can move to. */
  upgradesOf(engine: string, version: string | undefined): Promise<string[]>;
  endOfStandardSupport(engine: string, major: string): Promise<Date | undefined>;
  create(input: sdk.CreateDBInstanceMessage): Promise<Refusal | undefined>;
  restore(input: sdk.RestoreDBInstanceFromDBSnapshotMessage): Promise<Refusal | undefined>;
  restoreMoment(input: sdk.RestoreDBInstanceToPointInTimeMessage): Promise<Refusal | undefined>;
  modify(input: sdk.ModifyDBInstanceMessage): Promise<Refusal | undefined>;
  tag(input: sdk.AddTagsToResourceMessage): Promise<Refusal | undefined>;
  delete(input: sdk.DeleteDBInstanceMessage): Promise<Refusal | undefined>;
  createSnapshot(input: sdk.CreateDBSnapshotMessage): Promise<Refusal | undefined>;
  deleteSnapshot(name: string): Promise<Refusal | undefined>;
}

/** One client for the process, as its retry budget is what keeps many Databases from storming a throttled account. */
export function apiFor({ region, endpoint }: Settings): (signal: AbortSignal) => Api {
  let loading: Promise<sdk.RDS> | undefined;
  const load = async (): Promise<sdk.RDS> => {
    const { RDS } = await import("@aws-sdk/client-rds");
    const timeouts = { connectionTimeout: 5_000, requestTimeout: 20_000, throwOnRequestTimeout: true };
    const requestHandler = { ...timeouts, httpsAgent: httpsAgent() };
    return new RDS({ region, endpoint, retryMode: "standard", maxAttempts: 4, requestHandler });
  };

  return (abortSignal) => {
    const options = { abortSignal };
    const call = async <T>(action: string, send: (rds: sdk.RDS) => Promise<T>): Promise<T | Refusal> => {
      loading ??= load();
      try {
        return await send(await loading);
      } catch (error) {
        const cause = error as Error & { $fault?: string };
        if (cause.$fault === "client" && !/Throttl|RequestLimit/.test(cause.name)) return new Refusal(action, cause);
        throw new Error(`RDS's ${action} failed (${cause.name}): ${cause.message}`, { cause });
      }
    };
    const read = async <T>(action: string, send: (rds: sdk.RDS) => Promise<T>): Promise<T | undefined> => {
      const reply = await call(action, send);
      if (!(reply instanceof Refusal)) return reply;
      if (!/^DB(Instance|InstanceAutomatedBackup|Snapshot)NotFound/.test(reply.code)) throw reply;
    };
    const write = async (action: string, send: (rds: sdk.RDS) => Promise<unknown>): Promise<Refusal | undefined> => {
      const reply = await call(action, send);
      return reply instanceof Refusal ? reply : undefined;
    };
    const pages = async <Page extends { Marker?: string }>(
      action: string,
      send: (rds: sdk.RDS, Marker: string | undefined) => Promise<Page>,
    ): Promise<Page[]> => {
      const all: Page[] = [];
      do {
        const page = await read(action, (rds) => send(rds, all.at(-1)?.Marker));
        if (!page) break;
        all.push(page);
      } while (all.at(-1)?.Marker);
      return all;
    };
    const snapshots = async (filter: sdk.DescribeDBSnapshotsMessage): Promise<sdk.DBSnapshot[]> => {
      const all = await pages("DescribeDBSnapshots", (rds, Marker) =>
        rds.describeDBSnapshots({ ...filter, Marker }, options),
      );
      return all.flatMap((page) => page.DBSnapshots ?? []);
    };
    const versions = async (filter: sdk.DescribeDBEngineVersionsMessage): Promise<sdk.DBEngineVersion[]> => {
      const all = await pages("DescribeDBEngineVersions", (rds, Marker) =>
        rds.describeDBEngineVersions({ ...filter, Marker }, options),
      );
      return all.flatMap((page) => page.DBEngineVersions ?? []);
    };
    return {
      async instance(DBInstanceIdentifier): Promise<sdk.DBInstance | undefined> {
        const input = { DBInstanceIdentifier };
        return (await read("DescribeDBInstances", (rds) => rds.describeDBInstances(input, options)))?.DBInstances?.[0];
      },
      snapshot: async (DBSnapshotIdentifier) => (await snapshots({ DBSnapshotIdentifier }))[0],
      snapshotsOf: (DBInstanceIdentifier) => snapshots({ DBInstanceIdentifier }),
      async automatedBackupsOf(id): Promise<sdk.DBInstanceAutomatedBackup[]> {
        // The parameter DBInstanceIdentifier would have to name an instance that still exists.
        const Filters = [{ Name: "db-instance-id", Values: [id] }];
        const all = await pages("DescribeDBInstanceAutomatedBackups", (rds, Marker) =>
          rds.describeDBInstanceAutomatedBackups({ Filters, Marker }, options),
        );
        return all.flatMap((page) => page.DBInstanceAutomatedBackups ?? []);
      },
      versions: async (Engine) => (await versions({ Engine })).flatMap(versionIn),
      async upgradesOf(Engine, EngineVersion): Promise<string[]> {
        const [running] = await versions({ Engine, EngineVersion, IncludeAll: true });
        return running?.ValidUpgradeTarget?.flatMap(versionIn) ?? [];
      },
      async endOfStandardSupport(Engine, MajorEngineVersion): Promise<Date | undefined> {
        const reply = await read("DescribeDBMajorEngineVersions", (rds) =>
          rds.describeDBMajorEngineVersions({ Engine, MajorEngineVersion }, options),
        );
        const phases = reply?.DBMajorEngineVersions?.[0]?.SupportedEngineLifecycles;
        return phases?.find(({ LifecycleSupportName }) => LifecycleSupportName === "open-source-rds-standard-support")
          ?.LifecycleSupportEndDate;
      },
      create: (input) => write("CreateDBInstance", (rds) => rds.createDBInstance(input, options)),
      restore: (input) =>
        write("RestoreDBInstanceFromDBSnapshot", (rds) => rds.restoreDBInstanceFromDBSnapshot(input, options)),
      restoreMoment: (input) =>
        write("RestoreDBInstanceToPointInTime", (rds) => rds.restoreDBInstanceToPointInTime(input, options)),
      modify: (input) => write("ModifyDBInstance", (rds) => rds.modifyDBInstance(input, options)),
      tag: (input) => write("AddTagsToResource", (rds) => rds.addTagsToResource(input, options)),
      delete: (input) => write("DeleteDBInstance", (rds) => rds.deleteDBInstance(input, options)),
      createSnapshot: (input) => write("CreateDBSnapshot", (rds) => rds.createDBSnapshot(input, options)),
      deleteSnapshot: (DBSnapshotIdentifier) =>
        write("DeleteDBSnapshot", (rds) => rds.deleteDBSnapshot({ DBSnapshotIdentifier }, options)),
    };
  };
}

function versionIn({ EngineVersion }: { readonly EngineVersion?: string }): string[] {
  return EngineVersion ? [EngineVersion] : [];
}
