import { expect, test } from "vitest";
import { readinessOf } from "./readiness.ts";

const is = (type, status = "True", reason = "") => ({ type, status, reason });
const two = { replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2, currentReplicas: 2 };
const rolledOut = { ...two, conditions: [is("Available"), is("Progressing", "True", "NewReplicaSetAvailable")] };
const spec = { replicas: 2, progressDeadlineSeconds: 600 };
const daemons = {
  observedGeneration: 2,
  desiredNumberScheduled: 1,
  currentNumberScheduled: 1,
  updatedNumberScheduled: 1,
};
const partitioned = { replicas: 2, updateStrategy: { rollingUpdate: { partition: 1 } } };
const crashing = [{ name: "main", state: { waiting: { reason: "CrashLoopBackOff" } } }];

test.for([
  ["ready", "apps/v1 Deployment", spec, rolledOut],
  ["waiting", "apps/v1 Deployment", spec, { ...rolledOut, observedGeneration: 1 }],
  ["waiting", "apps/v1 Deployment", spec, { ...rolledOut, replicas: 3 }],
  ["waiting", "apps/v1 Deployment", spec, { ...rolledOut, updatedReplicas: 1 }],
  ["waiting", "apps/v1 Deployment", spec, { ...two, conditions: [is("Available")] }],
  ["failed", "apps/v1 Deployment", spec, { conditions: [is("Progressing", "False", "ProgressDeadlineExceeded")] }],
  ["ready", "apps/v1 StatefulSet", spec, two],
  ["waiting", "apps/v1 StatefulSet", spec, { ...two, currentRevision: "a", updateRevision: "b" }],
  ["ready", "apps/v1 StatefulSet", partitioned, { ...two, updatedReplicas: 1, currentReplicas: 1 }],
  ["waiting", "apps/v1 StatefulSet", partitioned, { ...two, updatedReplicas: 0 }],
  ["ready", "apps/v1 StatefulSet", { updateStrategy: { type: "OnDelete" } }, {}],
  ["waiting", "apps/v1 DaemonSet", {}, { desiredNumberScheduled: 0 }],
  ["waiting", "apps/v1 DaemonSet", {}, daemons],
  ["ready", "apps/v1 DaemonSet", {}, { ...daemons, numberAvailable: 1, numberReady: 1 }],
  ["waiting", "apps/v1 ReplicaSet", spec, two],
  ["ready", "apps/v1 ReplicaSet", spec, { ...two, fullyLabeledReplicas: 2 }],
  ["waiting", "batch/v1 Job", {}, {}],
  ["ready", "batch/v1 Job", {}, { startTime: "2026-01-01T00:00:00Z" }],
  ["ready", "batch/v1 Job", { suspend: true }, { conditions: [is("Suspended")] }],
  ["failed", "batch/v1 Job", {}, { startTime: "2026-01-01T00:00:00Z", conditions: [is("Failed")] }],
  ["ready", "v1 Pod", {}, { phase: "Running", conditions: [is("Ready")] }],
  ["ready", "v1 Pod", {}, { phase: "Succeeded", conditions: [is("Ready", "False")] }],
  ["failed", "v1 Pod", {}, { phase: "Running", containerStatuses: crashing }],
  ["failed", "v1 Pod", {}, { phase: "Failed" }],
  ["failed", "v1 Pod", {}, { phase: "Pending", conditions: [is("PodScheduled", "False", "Unschedulable")] }],
  ["waiting", "v1 PersistentVolumeClaim", {}, { phase: "Pending" }],
  ["ready", "v1 Service", { type: "LoadBalancer", clusterIP: "241.0.0.1" }, {}],
  ["waiting", "apiextensions.k8s.io/v1 CustomResourceDefinition", {}, { conditions: null }],
  [
    "waiting",
    "apiextensions.k8s.io/v1 CustomResourceDefinition",
    {},
    { conditions: [is("Established", "False", "Installing")] },
  ],
  ["failed", "apiextensions.k8s.io/v1 CustomResourceDefinition", {}, { conditions: [is("NamesAccepted", "False")] }],
  ["ready", "a.test/v1 Deployment", spec, undefined],
  ["ready", "a.test/v1 Gadget", {}, { conditions: "none", observedGeneration: "a1b2" }],
  ["waiting", "a.test/v1 Gadget", {}, { conditions: [is("Ready", "Unknown")] }],
  ["waiting", "a.test/v1 Gadget", {}, { conditions: [is("Ready"), is("Reconciling")] }],
  ["failed", "a.test/v1 Gadget", {}, { conditions: [is("Stalled")] }],
])("%s: a %s with the spec %j and the status %j", ([state, type, spec, status]) => {
  const [apiVersion, kind] = type.split(" ");
  const metadata = { name: "a", generation: 2, creationTimestamp: "2026-01-01T00:00:00Z" };
  expect(readinessOf({ apiVersion, kind, metadata, spec, status }, new Date("2026-01-01T00:01:00Z")).state).toBe(state);
});
