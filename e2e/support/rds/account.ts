// What real RDS does and moto does not: work that takes time, refusals, pages, and a server at each endpoint.
import { randomUUID } from "node:crypto";
import {
  describeMajorVersions,
  describeVersions,
  ENROLLED,
  hasStandardSupport,
  offeredVersion,
  parameterGroupFor,
  upgradesOf,
} from "./catalog.ts";
import { History } from "./history.ts";
import { COMBINATION, editEach, Fault, fieldOf, type Moto, type Params, toXml, withFields } from "./moto.ts";
import { HOST, type Server, type Servers } from "./servers.ts";

export const SUBNET_GROUP = "private";
export const SECURITY_GROUP = "sg-0123abcd";
const PAGE_SIZE = 2;
/** These show under PendingModifiedValues until they are done. Any other change is made at once. */
const SLOW = ["AllocatedStorage", "DBInstanceClass", "EngineVersion", "MultiAZ", "MasterUserPassword"];

export interface InstanceState {
  status: string;
  readonly resourceId: string;
  pending: Params;
  version: string;
  parameterGroup: string;
  awaitsReboot?: boolean;
  lifecycle: string;
  server?: Server;
  coolingDown?: boolean;
  /** As just after its creation, when RDS may deny that it exists. */
  hidden?: boolean;
}

export interface SnapshotState {
  status: string;
  readonly resourceId: string;
  version: string;
  /** As one that RDS took by itself, which does not count toward the quota. */
  automated?: boolean;
  time?: Date;
  data?: string;
}

export class Account {
  readonly instances = new Map<string, InstanceState>();
  readonly snapshots = new Map<string, SnapshotState>();
  readonly history = new History();
  /** How many manual snapshots the region allows, and whether it can retain more automated backups. */
  readonly quotas = { manualSnapshots: 100, retainsAutomatedBackups: true };
  readonly #moto: Moto;
  readonly #servers: Servers;
  readonly #work: Promise<void>[] = [];
  #gate = Promise.resolve();
  /** Lets the work go on that `hold` has held. */
  release = (): void => {};

  constructor(moto: Moto, servers: Servers) {
    this.#moto = moto;
    this.#servers = servers;
  }

  /** Work that starts from now on stays in its first state. */
  hold(): void {
    this.#gate = new Promise((resolve) => (this.release = resolve));
  }

  /** Throws if any work in the background has. */
  async close(): Promise<void> {
    this.release();
    await Promise.allSettled(this.#work);
    for (const { server } of this.instances.values()) await server?.stop();
    await Promise.all(this.#work);
  }

  async answer(params: Params): Promise<string> {
    const xml = await this.#act(params);
    const instances = editEach(xml, "DBInstance", (content) => this.#showInstance(content));
    const all = editEach(instances, "DBSnapshot", (content) => this.#showSnapshot(content));
    return params.Action === "DescribeDBSnapshots" ? pageOf(all, Number(params.Marker ?? 0)) : all;
  }

  async #act(params: Params): Promise<string> {
    const id = params.DBInstanceIdentifier ?? "";
    switch (params.Action) {
      case "CreateDBInstance":
      case "RestoreDBInstanceFromDBSnapshot":
        return this.#create(id, params, this.snapshots.get(params.DBSnapshotIdentifier ?? ""));
      case "RestoreDBInstanceToPointInTime":
        return this.#restoreMoment(params);
      case "DescribeDBInstanceAutomatedBackups":
        return this.history.describe(params, this.instances);
      case "ModifyDBInstance":
        return this.#modify(this.#instance(id), params);
      case "DeleteDBInstance":
        return this.#delete(id, params);
      case "CreateDBSnapshot":
        return this.#snapshot(this.#instance(id), params);
      case "DescribeDBEngineVersions":
        return describeVersions(params);
      case "DescribeDBMajorEngineVersions":
        return describeMajorVersions(params);
      case "DeleteDBSnapshot": {
        const { status, automated } = this.snapshots.get(params.DBSnapshotIdentifier ?? "") ?? {};
        if (automated || (status !== "available" && status !== "failed"))
          throw new Fault("InvalidDBSnapshotState", "Only an available or failed manual snapshot can be deleted.");
        this.snapshots.delete(params.DBSnapshotIdentifier ?? "");
        break;
      }
      case "DescribeDBInstances":
        if (id) this.#instance(id);
    }
    const { Marker: _, ...rest } = params;
    return this.#moto.call(rest);
  }

  /** moto restores only an instance that still exists, so it is asked for a new one. */
  async #restoreMoment(request: Params): Promise<string> {
    const {
      TargetDBInstanceIdentifier: id = "",
      SourceDbiResourceId,
      RestoreTime,
      UseLatestRestorableTime,
      ...rest
    } = request;
    const { shape, ...moment } = this.history.at({ SourceDbiResourceId, RestoreTime, UseLatestRestorableTime });
    const params = { ...shape, ...rest, Action: "CreateDBInstance", DBInstanceIdentifier: id };
    const xml = await this.#create(id, params, { status: "available", ...moment });
    return xml.replaceAll("CreateDBInstance", "RestoreDBInstanceToPointInTime");
  }

  /** Lets the automated backups reach this moment. */
  async storeMoment(id: string, time: Date): Promise<void> {
    const { resourceId, version, server } = this.#instance(id);
    const xml = await this.#moto.call({ Action: "DescribeDBInstances", DBInstanceIdentifier: id });
    const copied = ["Engine", "AllocatedStorage", "MasterUsername"].map((name) => [name, fieldOf(xml, name)]);
    const shape = { ...Object.fromEntries(copied), MasterUserPassword: "in-the-data" };
    this.history.moments.push({ id, time, resourceId, version, shape, data: await server?.snapshot() });
  }

  async #create(id: string, request: Params, from: SnapshotState | undefined): Promise<string> {
    const {
      DBSubnetGroupName,
      DBParameterGroupName,
      EngineLifecycleSupport: lifecycle = ENROLLED,
      ...params
    } = request;
    const { MasterUsername = "", MasterUserPassword = "" } = params;
    if (!/^(?=.{1,63}$)[a-z](-?[a-z0-9])*$/.test(id)) throw new Fault("InvalidParameterValue", "Bad identifier.");
    if (this.instances.has(id)) throw new Fault("DBInstanceAlreadyExists", "DB instance already exists");
    if (DBSubnetGroupName !== SUBNET_GROUP) throw new Fault("DBSubnetGroupNotFoundFault", "No such group.", 404);
    if ((from || params.DBSnapshotIdentifier) && from?.status !== "available")
      throw new Fault("InvalidDBSnapshotState", "The snapshot is not available.");
    if (!from && Number(params.AllocatedStorage) < 20) throw new Fault(COMBINATION, "Invalid storage size.");
    if (!from && !/^[^/"@ ]{8,41}$/.test(MasterUserPassword)) throw new Fault("InvalidParameterValue", "Bad password.");
    let version = from?.version ?? offeredVersion(params.EngineVersion);
    if (lifecycle !== ENROLLED && !hasStandardSupport(version)) {
      if (!from) throw new Fault(COMBINATION, `Version ${version} is available only with Extended Support.`);
      version = upgradesOf(version).find(hasStandardSupport) ?? version;
    }
    const parameterGroup = parameterGroupFor(version, DBParameterGroupName);
    // moto would take these from the snapshot.
    const defaults = { PubliclyAccessible: "true", "VpcSecurityGroupIds.VpcSecurityGroupId.1": "sg-default" };
    const xml = await this.#moto.call({ ...defaults, ...params });
    const instance: InstanceState = {
      status: "creating",
      resourceId: `db-${randomUUID()}`,
      pending: {},
      version,
      parameterGroup,
      lifecycle,
    };
    this.instances.set(id, instance);
    this.#later(async () => {
      instance.server = await (fieldOf(xml, "Engine") === "mysql"
        ? this.#servers.mysql()
        : this.#servers.postgres(from?.data));
      if (!from) await instance.server.setMaster(MasterUsername, MasterUserPassword);
      instance.status = "available";
    });
    return xml;
  }

  async #modify(instance: InstanceState, request: Params): Promise<string> {
    const { DBParameterGroupName: group, EngineLifecycleSupport: lifecycle, ...params } = request;
    const { AllocatedStorage: storage, MasterUserPassword: password, DBInstanceIdentifier = "" } = params;
    if (!(storage && instance.status === "storage-full")) demandIdle(instance);
    const before = await this.#moto.call({ Action: "DescribeDBInstances", DBInstanceIdentifier });
    if (storage && instance.coolingDown) {
      const message =
        "You can't currently modify the storage of this DB instance. Try again after approximately 6 hours.";
      throw new Fault(COMBINATION, message);
    }
    if (Number(storage) * 10 < Number(fieldOf(before, "AllocatedStorage")) * 11)
      throw new Fault(COMBINATION, "Storage must grow by at least 10%.");
    const { EngineVersion: version } = params;
    if (version && !upgradesOf(instance.version).includes(version))
      throw new Fault(COMBINATION, `Cannot upgrade from ${instance.version} to ${version}.`);
    if (group)
      Object.assign(instance, { parameterGroup: parameterGroupFor(instance.version, group), awaitsReboot: true });
    if (lifecycle) instance.lifecycle = lifecycle;
    const slow = Object.entries(params).filter(([name]) => SLOW.includes(name));
    if (slow.length === 0) return this.#moto.call(params);

    instance.pending = { ...Object.fromEntries(slow), ...(password && { MasterUserPassword: "****" }) };
    const xml = await this.#moto.call({ Action: "ModifyDBInstance", DBInstanceIdentifier });
    // The status stays for a while after the call, and until the maintenance window without ApplyImmediately.
    if (!password && params.ApplyImmediately !== "true") return xml;
    this.#later(async () => {
      instance.status = password ? "resetting-master-credentials" : "modifying";
      if (password) await instance.server?.setMaster(fieldOf(before, "MasterUsername") ?? "", password);
      await this.#moto.call(params);
      Object.assign(
        instance,
        { pending: {}, status: "available" },
        storage && { coolingDown: true },
        version && { version },
      );
    });
    return xml;
  }

  async #delete(id: string, params: Params): Promise<string> {
    const instance = this.#instance(id);
    const { FinalDBSnapshotIdentifier: final, SkipFinalSnapshot: skip } = params;
    if (instance.status === "deleting") throw new Fault("InvalidDBInstanceState", "It is already being deleted.");
    if (Boolean(final) === (skip === "true")) throw new Fault(COMBINATION, "Name a final snapshot, or skip it.");
    if (final) demandIdle(instance);
    const before = await this.#moto.call({ Action: "DescribeDBInstances", DBInstanceIdentifier: id });
    if (fieldOf(before, "DeletionProtection") === "true") throw new Fault(COMBINATION, "Cannot delete protected DB.");
    if (final) this.#demandRoomForSnapshot();
    if (params.DeleteAutomatedBackups === "false" && !this.quotas.retainsAutomatedBackups)
      throw new Fault(
        "DBInstanceAutomatedBackupQuotaExceeded",
        "The quota for retained automated backups was exceeded.",
      );
    instance.status = "deleting";
    this.#later(async () => {
      const { resourceId, version, server } = instance;
      if (final)
        this.snapshots.set(final, { status: "available", resourceId, version, data: await server?.snapshot() });
      await server?.stop();
      await this.#moto.call(params);
      this.instances.delete(id);
    });
    return before.replaceAll("DescribeDBInstances", "DeleteDBInstance");
  }

  async #snapshot(instance: InstanceState, params: Params): Promise<string> {
    demandIdle(instance);
    this.#demandRoomForSnapshot();
    const xml = await this.#moto.call(params);
    const snapshot: SnapshotState = { status: "creating", resourceId: instance.resourceId, version: instance.version };
    this.snapshots.set(params.DBSnapshotIdentifier ?? "", snapshot);
    instance.status = "backing-up";
    this.#later(async () => {
      snapshot.data = await instance.server?.snapshot();
      if (snapshot.status === "creating") snapshot.status = "available";
      instance.status = "available";
    });
    return xml;
  }

  #demandRoomForSnapshot(): void {
    const most = this.quotas.manualSnapshots;
    if ([...this.snapshots.values()].filter(({ automated }) => !automated).length >= most)
      throw new Fault("SnapshotQuotaExceeded", `cannot create more than ${most} manual snapshots`);
  }

  #instance(id: string): InstanceState {
    const instance = this.instances.get(id);
    if (!instance || instance.hidden) throw new Fault("DBInstanceNotFound", `DBInstance ${id} not found.`, 404);
    return instance;
  }

  #later(work: () => Promise<void>): void {
    const done = this.#gate.then(work);
    done.catch(() => {});
    this.#work.push(done);
  }

  /** moto's endpoint is a name under amazonaws.com, which must never get out. */
  #showInstance(content: string): string | undefined {
    const instance = this.instances.get(fieldOf(content, "DBInstanceIdentifier") ?? "");
    if (!instance) return undefined;
    const { status, resourceId, pending, server } = instance;
    const group = {
      DBParameterGroupName: instance.parameterGroup,
      ParameterApplyStatus: instance.awaitsReboot ? "pending-reboot" : "in-sync",
    };
    return withFields(content, {
      PendingModifiedValues: toXml(pending),
      EngineVersion: instance.version,
      EngineLifecycleSupport: instance.lifecycle,
      DBParameterGroups: toXml({ DBParameterGroup: toXml(group) }),
      DBInstanceStatus: status,
      DbiResourceId: resourceId,
      Endpoint: server && toXml({ Address: HOST, Port: server.port }),
    });
  }

  #showSnapshot(content: string): string | undefined {
    const snapshot = this.snapshots.get(fieldOf(content, "DBSnapshotIdentifier") ?? "");
    if (!snapshot) return undefined;
    const time = snapshot.time?.toISOString() ?? fieldOf(content, "SnapshotCreateTime");
    return withFields(content, {
      Status: snapshot.status,
      SnapshotType: snapshot.automated ? "automated" : "manual",
      EngineVersion: snapshot.version,
      DbiResourceId: snapshot.resourceId,
      SnapshotCreateTime: snapshot.status === "creating" ? undefined : time,
    });
  }
}

function demandIdle({ status }: InstanceState): void {
  if (status !== "available" && status !== "storage-optimization")
    throw new Fault("InvalidDBInstanceState", "Database instance is not in available state.");
}

function pageOf(xml: string, start: number): string {
  let count = 0;
  const end = start + PAGE_SIZE;
  const page = editEach(xml, "DBSnapshot", (content) => (count++ >= start && count <= end ? content : undefined));
  return editEach(page, "DescribeDBSnapshotsResult", (result) =>
    withFields(result, { Marker: count > end ? end : undefined }),
  );
}
