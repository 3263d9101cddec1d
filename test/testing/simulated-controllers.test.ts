// Holds the simulated controllers to the same results as the real ones: each test runs against both.
// ALL_CHECKS=1 adds the rarer cases, which doubles the cost. Set it when you change a simulated controller.
import {
  ClusterRole,
  ConfigMap,
  ControllerRevision,
  CoreEvent,
  DaemonSet,
  Deployment,
  Job,
  Namespace,
  PersistentVolume,
  PersistentVolumeClaim,
  Pod,
  PodDisruptionBudget,
  ReplicaSet,
  rolloutOf,
  ServiceAccount,
  StatefulSet,
  whyNotRunning,
} from "trimtab/kinds";
import { eventually, startCluster } from "trimtab/testing";
import { afterAll, describe, expect, test, vi } from "vitest";
import { tetheredFolder } from "../../src/testing/control-plane/tether.ts";
import { sharedCluster } from "../support/cluster.ts";
import { envtestAssets } from "../support/envtest.ts";
import { Thing } from "../support/things.ts";

vi.setConfig({ maxConcurrency: 16 });

const folder = await tetheredFolder();
vi.stubEnv("KUBEBUILDER_ASSETS", await envtestAssets(folder.path));
const simulated = await startCluster({ context: false }).finally(() => vi.unstubAllEnvs());
// After the start, so that every test with a Thing is one of a kind that appears later.
await simulated.install(Thing);
const warnings = [];
const noteWarning = ({ message }) => /simulated/.test(message) && warnings.push(message);
process.on("warning", noteWarning);
afterAll(async () => {
  process.off("warning", noteWarning);
  await simulated.stop();
  await folder.remove();
  expect(warnings).toEqual([]);
});

const rare = test.runIf(process.env.ALL_CHECKS);

const HOLD = "trimtab.test/hold";
const labels = { app: "a" };
const template = (image = "app:1", spec = {}) => ({
  metadata: { labels },
  spec: { containers: [{ name: "main", image }], ...spec },
});
const workload = (spec = {}, name = "a") => ({
  metadata: { name },
  spec: { selector: { matchLabels: labels }, template: template(), ...spec },
});
const storage = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
const stateful = (spec = {}) =>
  workload({ volumeClaimTemplates: [{ metadata: { name: "data" }, spec: storage }], ...spec });
const job = (spec = {}) => ({
  metadata: { name: "a" },
  spec: { template: template("app:1", { restartPolicy: "Never" }), ...spec },
});
const pod = (name, spec = {}) => ({ metadata: { name, labels }, spec: template("app:1", spec).spec });
const mounting = (claimName) => ({ volumes: [{ name: "data", persistentVolumeClaim: { claimName } }] });
const ref = ({ apiVersion, kind, metadata: { name, uid } }, more = {}) => ({ apiVersion, kind, name, uid, ...more });
const uids = (objects) => objects.map(({ metadata }) => metadata.uid);

/** The counts of a status that are not 0, and each condition as its status and reason. */
function summary({ status = {} }) {
  const counts = Object.entries(status).filter(([, value]) => typeof value === "number" && value > 0);
  const conditions = (status.conditions ?? []).map(({ type, status, reason }) => [
    type,
    `${status} ${reason ?? ""}`.trim(),
  ]);
  return Object.fromEntries([...counts, ...conditions]);
}

async function scene(cluster) {
  const namespace = await cluster.createNamespace();
  const client = cluster.client.with({ namespace });
  const until = (read, expected) =>
    eventually(async () => expect(await read()).toEqual(expected), { interval: 300, timeout: "40s" });
  const names = async (kind) =>
    (await client.list(kind)).map(({ metadata }) => metadata.name).filter((name) => name !== "kube-root-ca.crt");
  const shows = (kind, expected, name = "a") =>
    until(async () => summary(await client.get(kind, name)), expect.objectContaining(expected));
  return {
    namespace,
    client,
    until,
    names,
    shows,
    has: (kind, expected) => until(() => names(kind), expected),
    is: (kind, expected) => until(async () => summary(await client.get(kind, "a")), expected),
    images: async () => (await client.list(Pod)).map(({ spec }) => spec.containers[0].image),
    fail: (image, how = {}) => cluster.node.failImage(image, { namespace, ...how }),
    edit: (kind, spec) => client.patch(kind, "a", { spec }),
    release: (kind, name) => client.patch(kind, name, { metadata: { finalizers: null } }),
    child: (name, ownerReferences, finalizers = []) =>
      client.create(ConfigMap, { metadata: { name, ownerReferences, finalizers } }),
    /** Returns once the garbage collector has dealt with something newer than all that was written before. */
    async collected() {
      const gone = { apiVersion: "v1", kind: "ConfigMap", name: "gone", uid: "0" };
      await client.create(ConfigMap, { metadata: { name: "marker", ownerReferences: [gone] } });
      await until(() => client.get(ConfigMap, "marker"), undefined);
    },
  };
}

test("envtest's programs alone give a cluster that says that its controllers are simulated", async () => {
  expect(simulated.handle).toMatchObject({ simulatedControllers: true, node: true });
});

describe.for([
  ["real", await sharedCluster()],
  ["simulated", simulated],
])("the %s controllers", { concurrent: true }, ([, cluster]) => {
  describe("namespaces", () => {
    test("get a default ServiceAccount and the root certificate, also after those are deleted", async () => {
      const { name } = (await cluster.client.create(Namespace, { metadata: { generateName: "bare-" } })).metadata;
      for (const [kind, key] of [
        [ServiceAccount, { namespace: name, name: "default" }],
        [ConfigMap, { namespace: name, name: "kube-root-ca.crt" }],
      ]) {
        await eventually(() => cluster.client.delete(kind, key));
        await eventually(async () => expect(await cluster.client.get(kind, key)).toBeDefined());
      }
    });

    test("are emptied when deleted, and wait for a finalizer, which they name", async () => {
      const { namespace, client, until, shows, has, release } = await scene(cluster);
      await client.create(Thing, { metadata: { name: "held", finalizers: [HOLD] } });
      await client.create(StatefulSet, stateful({ template: template("app:1", { terminationGracePeriodSeconds: 1 }) }));
      await shows(StatefulSet, { readyReplicas: 1 });
      await client.delete(Namespace, namespace);
      await has(PersistentVolumeClaim, []);
      const waitsFor = async () =>
        (await client.get(Namespace, namespace)).status.conditions.find(
          ({ type }) => type === "NamespaceFinalizersRemaining",
        );
      await until(waitsFor, expect.objectContaining({ status: "True", message: expect.stringContaining(HOLD) }));
      await release(Thing, "held");
      await until(() => client.get(Namespace, namespace), undefined);
    });
  });

  describe("garbage collection", () => {
    test("follows a chain of owners, and spares what has another owner", async () => {
      const { client, child, has, until } = await scene(cluster);
      const [owner, other] = await Promise.all(
        ["owner", "other"].map((name) => client.create(Thing, { metadata: { name } })),
      );
      const middle = await child("middle", [ref(owner)]);
      await client.create(Thing, { metadata: { name: "last", ownerReferences: [ref(middle)] } });
      await child("shared", [ref(owner), ref(other)]);
      await client.delete(Thing, owner);
      await has(Thing, ["other"]);
      await has(ConfigMap, ["shared"]);
      await until(async () => (await client.get(ConfigMap, "shared")).metadata.ownerReferences, [ref(other)]);
    });

    test("in the foreground keeps the owners until a blocking grandchild has gone", async () => {
      const { client, child, has, until, release, collected, names } = await scene(cluster);
      const owner = await client.create(Thing, { metadata: { name: "owner" } });
      const middle = await child("middle", [ref(owner, { blockOwnerDeletion: true })]);
      await child("last", [ref(middle, { blockOwnerDeletion: true })], [HOLD]);
      await child("loose", [ref(owner)], [HOLD]);
      await collected();
      await client.delete(Thing, owner, { propagationPolicy: "Foreground" });
      await until(async () => (await client.get(ConfigMap, "last")).metadata.deletionTimestamp, expect.any(String));
      await collected();
      expect([await names(Thing), await names(ConfigMap)]).toEqual([["owner"], ["last", "loose", "middle"]]);
      await release(ConfigMap, "last");
      await has(Thing, []);
      expect(await names(ConfigMap)).toEqual(["loose"]);
    });

    test("orphans on request", async () => {
      const { client, child, has, collected } = await scene(cluster);
      const owner = await client.create(Thing, { metadata: { name: "owner" } });
      await child("kept", [ref(owner)]);
      await collected();
      await client.delete(Thing, owner, { propagationPolicy: "Orphan" });
      await has(Thing, []);
      await collected();
      expect((await client.get(ConfigMap, "kept")).metadata).not.toHaveProperty("ownerReferences");
    });

    test("takes an owner with a new uid for gone, and one of an unknown kind or a finalizer for present", async () => {
      const { client, child, has, collected, names } = await scene(cluster);
      const owner = await client.create(Thing, { metadata: { name: "owner", finalizers: [HOLD] } });
      await child("unknown", [ref(owner, { apiVersion: "absent.trimtab.test/v1", uid: "1" })]);
      await child("waiting", [ref(owner)]);
      await child("restored", [ref(owner, { uid: `old-${owner.metadata.uid}` })]);
      await client.delete(Thing, owner);
      await has(ConfigMap, ["unknown", "waiting"]);
      await collected();
      expect(await names(ConfigMap)).toEqual(["unknown", "waiting"]);
    });
  });

  describe("a Deployment", () => {
    const complete = (replicas, observedGeneration) => ({
      ...{
        observedGeneration,
        replicas,
        updatedReplicas: replicas,
        readyReplicas: replicas,
        availableReplicas: replicas,
      },
      Available: "True MinimumReplicasAvailable",
      Progressing: "True NewReplicaSetAvailable",
    });
    const revisions = (client) => async () =>
      Object.fromEntries(
        (await client.list(ReplicaSet)).map(({ metadata, spec }) => [
          metadata.annotations["deployment.kubernetes.io/revision"],
          spec.replicas,
        ]),
      );

    rare("rolls out, scales, rolls back and trims its history", async () => {
      const { client, is, edit, until, images } = await scene(cluster);
      await client.create(Deployment, workload({ replicas: 2, revisionHistoryLimit: 1 }));
      await is(Deployment, complete(2, 1));
      await edit(Deployment, { template: template("app:2"), replicas: 3 });
      await is(Deployment, complete(3, 2));
      await edit(Deployment, { template: template("app:1"), replicas: 1 });
      await is(Deployment, complete(1, 3));
      await until(revisions(client), { 2: 0, 3: 1 });
      await edit(Deployment, { template: template("app:3") });
      await until(revisions(client), { 3: 0, 4: 1 });
      await until(images, ["app:3"]);
    });

    test("keeps old pods while new ones fail, passes its deadline, scales both, and recovers", async () => {
      const { client, is, edit, fail, until } = await scene(cluster);
      const undo = await fail("app:2", { reason: "CrashLoopBackOff" });
      await client.create(Deployment, workload({ replicas: 4 }));
      await is(Deployment, complete(4, 1));
      await edit(Deployment, { template: template("app:2"), progressDeadlineSeconds: 2 });
      await is(Deployment, {
        ...{
          observedGeneration: 2,
          replicas: 5,
          updatedReplicas: 2,
          readyReplicas: 3,
          availableReplicas: 3,
          unavailableReplicas: 2,
        },
        Available: "True MinimumReplicasAvailable",
        Progressing: "False ProgressDeadlineExceeded",
      });
      await edit(Deployment, { replicas: 8 });
      await until(revisions(client), { 1: 6, 2: 4 });
      await undo();
      await is(Deployment, complete(8, 3));
    });

    rare("with Recreate gives up its old pods even though the new ones fail", async () => {
      const { client, is, shows, edit, images, until, fail } = await scene(cluster);
      await fail("app:2");
      await client.create(Deployment, workload({ strategy: { type: "Recreate" } }));
      await is(Deployment, complete(1, 1));
      await edit(Deployment, { template: template("app:2") });
      await until(images, ["app:2"]);
      await shows(Deployment, { updatedReplicas: 1, Available: "False MinimumReplicasUnavailable" });
    });

    rare("only scales while it is paused", async () => {
      const { client, is, shows, edit, images } = await scene(cluster);
      await client.create(Deployment, workload());
      await is(Deployment, complete(1, 1));
      await edit(Deployment, { paused: true, replicas: 2, template: template("app:2") });
      await shows(Deployment, { availableReplicas: 2, Progressing: "Unknown DeploymentPaused" });
      expect(await images()).toEqual(["app:1", "app:1"]);
      await edit(Deployment, { paused: false });
      await is(Deployment, complete(2, 3));
    });

    rare("is not available before minReadySeconds, nor once its pods crash", async () => {
      const { client, is, shows, edit, fail } = await scene(cluster);
      await client.create(Deployment, workload({ minReadySeconds: 500 }));
      await shows(Deployment, { readyReplicas: 1, unavailableReplicas: 1 });
      await edit(Deployment, { minReadySeconds: 2 });
      await is(Deployment, complete(1, 2));
      await fail("app:1", { reason: "CrashLoopBackOff" });
      await shows(Deployment, {
        Available: "False MinimumReplicasUnavailable",
        Progressing: "True NewReplicaSetAvailable",
      });
    });

    test("says why its pods are refused, until they are not", async () => {
      const { client, is, shows } = await scene(cluster);
      await client.create(Deployment, workload({ template: template("app:1", { serviceAccountName: "late" }) }));
      await shows(Deployment, { ReplicaFailure: "True FailedCreate" });
      expect(rolloutOf(await client.get(Deployment, "a")).message).toContain('serviceaccount "late" not found');
      await client.create(ServiceAccount, { metadata: { name: "late" } });
      await is(Deployment, complete(1, 1));
    });

    rare("replaces a pod that its selector no longer matches", async () => {
      const { client, is, until } = await scene(cluster);
      await client.create(Deployment, workload());
      await is(Deployment, complete(1, 1));
      await client.patch(Pod, (await client.list(Pod))[0], { metadata: { labels: { app: "b" } } });
      const owned = async () =>
        (await client.list(Pod))
          .map(({ metadata }) => `${metadata.labels.app} ${metadata.ownerReferences?.length ?? 0}`)
          .sort();
      await until(owned, ["a 1", "b 0"]);
    });
  });

  test.for([Deployment, StatefulSet])("a $kind that is orphaned and made again keeps its pods", async (kind) => {
    const { client, shows, has } = await scene(cluster);
    await client.create(kind, workload({ replicas: 2 }));
    await shows(kind, { readyReplicas: 2 });
    const before = uids(await client.list(Pod));
    await client.delete(kind, "a", { propagationPolicy: "Orphan" });
    await has(kind, []);
    await client.create(kind, workload({ replicas: 2 }));
    await shows(kind, { readyReplicas: 2, updatedReplicas: 2 });
    expect(uids(await client.list(Pod))).toEqual(before);
    await client.delete(kind, "a", { propagationPolicy: "Foreground" });
    await has(kind, []);
    await has(Pod, []);
  });

  describe("a StatefulSet", () => {
    const complete = (replicas, observedGeneration) => ({
      observedGeneration,
      replicas,
      currentReplicas: replicas,
      updatedReplicas: replicas,
      readyReplicas: replicas,
      availableReplicas: replicas,
    });

    test("gives each pod an identity and a claim, which it finds again after a scale-down", async () => {
      const { client, is, edit, has } = await scene(cluster);
      await client.create(StatefulSet, stateful({ replicas: 2, serviceName: "peers" }));
      await is(StatefulSet, complete(2, 1));
      const claims = await client.list(PersistentVolumeClaim);
      expect(claims[1]).toMatchObject({
        metadata: { name: "data-a-1", labels },
        status: { phase: "Bound", capacity: { storage: "1Gi" } },
      });
      for (const { manager } of claims[1].metadata.managedFields) expect(manager).toMatch(/^kube-/);
      const { metadata, spec } = await client.get(Pod, "a-1");
      expect(metadata.labels).toEqual({
        ...labels,
        "apps.kubernetes.io/pod-index": "1",
        "statefulset.kubernetes.io/pod-name": "a-1",
        "controller-revision-hash": (await client.get(StatefulSet, "a")).status.updateRevision,
      });
      expect(spec).toMatchObject({ hostname: "a-1", subdomain: "peers" });
      expect(spec.volumes[0]).toEqual(mounting("data-a-1").volumes[0]);
      await edit(StatefulSet, { replicas: 1 });
      await has(Pod, ["a-0"]);
      await edit(StatefulSet, { replicas: 2 });
      await is(StatefulSet, complete(2, 3));
      expect(uids(await client.list(PersistentVolumeClaim))).toEqual(uids(claims));
    });

    test.for([
      ...(process.env.ALL_CHECKS
        ? [
            ["Delete", "Retain", ["data-a-0"], ["data-a-0"]],
            ["Retain", "Delete", ["data-a-0", "data-a-1"], []],
          ]
        : []),
      ["Delete", "Delete", ["data-a-0"], []],
    ])(
      "with whenScaled %s and whenDeleted %s leaves %j, and then %j",
      async ([whenScaled, whenDeleted, scaled, deleted]) => {
        const { client, is, edit, has, collected } = await scene(cluster);
        await client.create(
          StatefulSet,
          stateful({ replicas: 2, persistentVolumeClaimRetentionPolicy: { whenScaled, whenDeleted } }),
        );
        await is(StatefulSet, complete(2, 1));
        await edit(StatefulSet, { replicas: 1 });
        await has(Pod, ["a-0"]);
        await collected();
        await has(PersistentVolumeClaim, scaled);
        await client.delete(StatefulSet, "a");
        await has(Pod, []);
        await collected();
        await has(PersistentVolumeClaim, deleted);
      },
    );

    test("stops at a failing pod, and stays stuck after the spec is taken back until that pod is deleted", async () => {
      const { client, is, edit, fail, images, until } = await scene(cluster);
      await fail("app:2");
      await client.create(StatefulSet, workload({ replicas: 2 }));
      await is(StatefulSet, complete(2, 1));
      await edit(StatefulSet, { template: template("app:2") });
      await until(images, ["app:1", "app:2"]);
      const stuck = { replicas: 2, readyReplicas: 1, availableReplicas: 1, currentReplicas: 1, updatedReplicas: 1 };
      await is(StatefulSet, { ...stuck, observedGeneration: 2 });
      await edit(StatefulSet, { template: template("app:1") });
      await is(StatefulSet, { ...stuck, observedGeneration: 3 });
      expect(await images()).toEqual(["app:1", "app:2"]);
      await client.delete(Pod, "a-1");
      await is(StatefulSet, complete(2, 3));
      expect((await client.list(ControllerRevision)).map(({ revision }) => revision).sort()).toEqual([2, 3]);
    });

    rare.for([
      ["OrderedReady", ["a-0"]],
      ["Parallel", ["a-0", "a-1", "a-2"]],
    ])("that is %s and fails has the pods %j", async ([podManagementPolicy, pods]) => {
      const { client, fail, shows, names, collected } = await scene(cluster);
      await fail("app:1");
      await client.create(StatefulSet, workload({ replicas: 3, podManagementPolicy }));
      await shows(StatefulSet, { replicas: pods.length });
      await collected();
      expect(await names(Pod)).toEqual(pods);
    });

    rare("that is Parallel replaces a failing pod when the spec is taken back", async () => {
      const { client, is, edit, fail, images, until } = await scene(cluster);
      await fail("app:2");
      await client.create(StatefulSet, workload({ replicas: 2, podManagementPolicy: "Parallel" }));
      await is(StatefulSet, complete(2, 1));
      await edit(StatefulSet, { template: template("app:2") });
      await until(images, ["app:1", "app:2"]);
      await edit(StatefulSet, { template: template("app:1") });
      await is(StatefulSet, complete(2, 3));
    });

    rare.for([
      [{ type: "RollingUpdate", rollingUpdate: { partition: 1 } }, ["app:1", "app:2"]],
      [{ type: "OnDelete" }, ["app:2", "app:1"]],
    ])("with %j has %j once its first pod is deleted", async ([updateStrategy, expected]) => {
      const { client, is, shows, edit, images, until } = await scene(cluster);
      await client.create(StatefulSet, workload({ replicas: 2, updateStrategy }));
      await is(StatefulSet, complete(2, 1));
      await edit(StatefulSet, { template: template("app:2") });
      await shows(StatefulSet, { observedGeneration: 2, readyReplicas: 2 });
      await client.delete(Pod, "a-0");
      await is(StatefulSet, { ...complete(2, 2), currentReplicas: 1, updatedReplicas: 1 });
      await until(images, expected);
    });

    test("whose name is too long for its pods' labels says so in an Event", async () => {
      const { client, until } = await scene(cluster);
      const set = await client.create(StatefulSet, workload({}, "a".repeat(60)));
      await until(() => whyNotRunning(client, set), expect.stringMatching(/no more than 63/));
    });
  });

  describe("a Job", () => {
    const failed = (reason) => ({ FailureTarget: `True ${reason}`, Failed: `True ${reason}` });
    const succeeded = { SuccessCriteriaMet: "True CompletionsReached", Complete: "True CompletionsReached" };

    rare.for([
      ["NonIndexed", undefined],
      ["Indexed", "0-2"],
    ])("that is %s runs to its completions", async ([completionMode, indexes]) => {
      const { client, is, names } = await scene(cluster);
      await client.create(Job, job({ completions: 3, parallelism: 2, completionMode }));
      await is(Job, { succeeded: 3, ...succeeded });
      expect((await client.get(Job, "a")).status.completedIndexes).toBe(indexes);
      expect(await names(Pod)).toHaveLength(3);
    });

    test.for([
      ["BackoffLimitExceeded", { backoffLimit: 0 }, { exitCode: 3 }],
      [
        "PodFailurePolicy",
        { podFailurePolicy: { rules: [{ action: "FailJob", onExitCodes: { operator: "In", values: [3] } }] } },
        { exitCode: 3 },
      ],
      ["DeadlineExceeded", { activeDeadlineSeconds: 3 }, {}],
    ])("fails with %s", async ([reason, spec, failure]) => {
      const { client, is, fail } = await scene(cluster);
      await fail("app:1", failure);
      await client.create(Job, job(spec));
      await is(Job, { failed: 1, ...failed(reason) });
    });

    rare("waits while it is suspended, and is deleted after its time to live", async () => {
      const { client, is, edit, has, names } = await scene(cluster);
      await client.create(Job, job({ suspend: true }));
      await is(Job, { Suspended: "True JobSuspended" });
      expect(await names(Pod)).toEqual([]);
      await edit(Job, { suspend: false });
      await is(Job, { succeeded: 1, Suspended: "False JobResumed", ...succeeded });
      await edit(Job, { ttlSecondsAfterFinished: 1 });
      await has(Job, []);
      await has(Pod, []);
    });

    test("takes its running pod with it", async () => {
      const { client, shows, fail, has } = await scene(cluster);
      await fail("app:1");
      await client.create(Job, job());
      await shows(Job, { active: 1 });
      await client.delete(Job, "a");
      await has(Pod, []);
    });
  });

  test("a DaemonSet runs a pod on the node, and updates it", async () => {
    const { client, is, edit, until, images } = await scene(cluster);
    const onNode = { nodeSelector: { "kubernetes.io/hostname": cluster.node.name } };
    await client.create(DaemonSet, workload({ template: template("app:1", onNode) }));
    await until(images, ["app:1"]);
    await edit(DaemonSet, { template: template("app:2") });
    await is(DaemonSet, {
      observedGeneration: 2,
      desiredNumberScheduled: 1,
      currentNumberScheduled: 1,
      updatedNumberScheduled: 1,
      numberReady: 1,
      numberAvailable: 1,
    });
    await until(images, ["app:2"]);
  });

  describe("claims", () => {
    test("are protected while a pod uses them, and their volume goes with them", async () => {
      const { client, shows, has, until, collected, names } = await scene(cluster);
      await client.create(Pod, pod("a", mounting("data")));
      await shows(Pod, { PodScheduled: "False Unschedulable" });
      await client.create(PersistentVolumeClaim, { metadata: { name: "data" }, spec: storage });
      await shows(Pod, { Ready: "True" });
      const { volumeName } = (await client.get(PersistentVolumeClaim, "data")).spec;
      await client.delete(PersistentVolumeClaim, "data");
      await collected();
      expect(await names(PersistentVolumeClaim)).toEqual(["data"]);
      await client.delete(Pod, "a");
      await has(PersistentVolumeClaim, []);
      await until(() => client.get(PersistentVolume, volumeName), undefined);
    });

    rare("get a volume that was kept only once it no longer names the old claim's uid", async () => {
      const { namespace, client, until } = await scene(cluster);
      const phase = (kind, name) => async () => (await client.get(kind, name)).status.phase;
      const spec = { ...storage, storageClassName: namespace };
      const volume = {
        storageClassName: namespace,
        accessModes: spec.accessModes,
        capacity: { storage: "2Gi" },
        csi: { driver: "trimtab.test", volumeHandle: "a" },
      };
      await client.create(PersistentVolume, { metadata: { name: namespace }, spec: volume });
      await client.create(PersistentVolumeClaim, { metadata: { name: "data" }, spec });
      await until(phase(PersistentVolume, namespace), "Bound");
      await client.delete(PersistentVolumeClaim, "data");
      await until(phase(PersistentVolume, namespace), "Released");
      const { metadata } = await client.create(PersistentVolumeClaim, { metadata: { name: "data" }, spec });
      const reasons = async () =>
        (await client.list(CoreEvent, { fields: { "involvedObject.uid": metadata.uid } })).map(({ reason }) => reason);
      await until(reasons, expect.arrayContaining(["ProvisioningFailed"]));
      await client.patch(PersistentVolume, namespace, { spec: { claimRef: { uid: null } } });
      await until(phase(PersistentVolumeClaim, "data"), "Bound");
      await client.delete(PersistentVolume, namespace);
      await client.delete(PersistentVolumeClaim, "data");
      await until(() => client.get(PersistentVolume, namespace), undefined);
    });

    rare("of an ephemeral volume come and go with the pod", async () => {
      const { client, shows, has } = await scene(cluster);
      await client.create(
        Pod,
        pod("a", { volumes: [{ name: "tmp", ephemeral: { volumeClaimTemplate: { spec: storage } } }] }),
      );
      await shows(Pod, { Ready: "True" });
      await has(PersistentVolumeClaim, ["a-tmp"]);
      await client.delete(Pod, "a");
      await has(PersistentVolumeClaim, []);
    });
  });

  const required = (rule) => ({ requiredDuringSchedulingIgnoredDuringExecution: rule });
  const onOs = (os) =>
    required({
      nodeSelectorTerms: [{ matchExpressions: [{ key: "kubernetes.io/os", operator: "In", values: [os] }] }],
    });
  const beside = (app) =>
    required([{ topologyKey: "kubernetes.io/hostname", labelSelector: { matchLabels: { app } } }]);

  test("pods are scheduled only where their hard rules allow", async () => {
    const { client, shows } = await scene(cluster);
    await client.create(Pod, pod("first"));
    await shows(Pod, { Ready: "True" }, "first");
    const rules = {
      selector: [false, { nodeSelector: { disk: "ssd" } }],
      windows: [false, { affinity: { nodeAffinity: onOs("windows") } }],
      linux: [true, { affinity: { nodeAffinity: onOs("linux") } }],
      apart: [false, { affinity: { podAntiAffinity: beside("a") } }],
      together: [true, { affinity: { podAffinity: beside("a") } }],
      lonely: [false, { affinity: { podAffinity: beside("b") } }],
    };
    for (const [name, [, spec]] of Object.entries(rules)) await client.create(Pod, pod(name, spec));
    for (const [name, [fits]] of Object.entries(rules))
      await shows(Pod, { PodScheduled: fits ? "True" : "False Unschedulable" }, name);
  });

  test("a disruption budget allows an eviction only while enough pods are healthy", async () => {
    const { namespace, client, is } = await scene(cluster);
    await client.create(StatefulSet, workload({ replicas: 2 }));
    await client.create(PodDisruptionBudget, {
      metadata: { name: "a" },
      spec: { maxUnavailable: 1, selector: { matchLabels: labels } },
    });
    const counts = { observedGeneration: 1, expectedPods: 2, desiredHealthy: 1 };
    await is(PodDisruptionBudget, {
      ...counts,
      currentHealthy: 2,
      disruptionsAllowed: 1,
      DisruptionAllowed: "True SufficientPods",
    });
    const evict = (name) =>
      client.subresource(Pod, name, "eviction", {
        body: { apiVersion: "policy/v1", kind: "Eviction", metadata: { name } },
      });
    await cluster.node.holdImage("app:1", { namespace });
    await evict("a-1");
    await is(PodDisruptionBudget, { ...counts, currentHealthy: 1, DisruptionAllowed: "False InsufficientPods" });
    await expect(evict("a-0")).rejects.toMatchObject({ code: 429 });
  });

  test("the built-in role admin has the rules of view", async () => {
    const resources = async () =>
      (await cluster.client.get(ClusterRole, "admin")).rules.flatMap((rule) => rule.resources);
    await eventually(async () => expect(await resources()).toContain("pods/log"));
  });
});
