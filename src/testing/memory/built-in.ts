// What the in-memory server knows of Kubernetes' own kinds.
import { isBuiltIn, type Kind, resourceName } from "../../object/kind.ts";
import { isResource } from "../../resource/resource.ts";
import type { Shape } from "./shape.ts";

const atomic: Shape = { atomic: true };

function struct(fields: Record<string, Shape>): Shape {
  return { fields };
}

function keyedBy(key: string, items?: Shape): Shape {
  return { keys: { [key]: undefined }, items };
}

export const METADATA = struct({ finalizers: { set: true }, ownerReferences: keyedBy("uid", atomic) });

const references = { configMapKeyRef: atomic, secretKeyRef: atomic, fieldRef: atomic, resourceFieldRef: atomic };
const containers = keyedBy(
  "name",
  struct({
    env: keyedBy("name", struct({ valueFrom: struct(references) })),
    ports: { keys: { containerPort: undefined, protocol: "TCP" } },
    resources: struct({ claims: keyedBy("name") }),
    volumeDevices: keyedBy("devicePath"),
    volumeMounts: keyedBy("mountPath"),
  }),
);
const podSpec = struct({
  affinity: struct({ nodeAffinity: struct({ requiredDuringSchedulingIgnoredDuringExecution: atomic }) }),
  containers,
  ephemeralContainers: containers,
  hostAliases: keyedBy("ip"),
  imagePullSecrets: keyedBy("name", atomic),
  initContainers: containers,
  nodeSelector: atomic,
  resourceClaims: keyedBy("name"),
  schedulingGates: keyedBy("name"),
  topologySpreadConstraints: {
    keys: { topologyKey: undefined, whenUnsatisfiable: undefined },
    items: struct({ labelSelector: atomic }),
  },
  volumes: keyedBy("name"),
});
const podTemplate = struct({ metadata: METADATA, spec: podSpec });
const workload = { spec: struct({ selector: atomic, template: podTemplate }) };
const webhooks = keyedBy(
  "name",
  struct({ namespaceSelector: atomic, objectSelector: atomic, matchConditions: keyedBy("name") }),
);

const FIELDS: Readonly<Record<string, Record<string, Shape>>> = {
  "clusterrolebindings.rbac.authorization.k8s.io": { roleRef: atomic },
  "cronjobs.batch": { spec: struct({ jobTemplate: struct({ metadata: METADATA, ...workload }) }) },
  "daemonsets.apps": workload,
  "deployments.apps": workload,
  events: { involvedObject: atomic, related: atomic },
  "jobs.batch": { ...workload, status: {} },
  "mutatingwebhookconfigurations.admissionregistration.k8s.io": { webhooks },
  "networkpolicies.networking.k8s.io": { spec: struct({ podSelector: atomic }) },
  persistentvolumeclaims: { spec: struct({ selector: atomic, dataSource: atomic }) },
  "poddisruptionbudgets.policy": { spec: struct({ selector: atomic }) },
  pods: { spec: podSpec },
  podtemplates: { template: podTemplate },
  "replicasets.apps": workload,
  replicationcontrollers: workload,
  "rolebindings.rbac.authorization.k8s.io": { roleRef: atomic },
  serviceaccounts: { secrets: keyedBy("name", atomic) },
  services: { spec: struct({ selector: atomic, ports: { keys: { port: undefined, protocol: "TCP" } } }) },
  "statefulsets.apps": workload,
  "validatingwebhookconfigurations.admissionregistration.k8s.io": { webhooks },
};

const WITHOUT_STATUS =
  /^(ConfigMap|ControllerRevision|Endpoints|EndpointSlice|Event|Lease|LimitRange|NetworkPolicy|PodTemplate|Secret|ServiceAccount|.*(Role|Binding|Class|Configuration))$/;
const WITH_GENERATION =
  /^(CronJob|CustomResourceDefinition|DaemonSet|Deployment|EndpointSlice|Ingress|Job|NetworkPolicy|Pod|PodDisruptionBudget|PodTemplate|ReplicaSet|ReplicationController|StatefulSet|.*WebhookConfiguration)$/;

export function builtInShape(kind: Kind): Shape {
  return struct({ metadata: METADATA, status: struct({ conditions: keyedBy("type") }), ...FIELDS[resourceName(kind)] });
}

export function hasStatus(kind: Kind): boolean {
  if (isResource(kind)) return kind["~definition"].statusSubresource;
  return !isBuiltIn(kind) || !WITHOUT_STATUS.test(kind.kind);
}

export function hasGeneration(kind: Kind): boolean {
  return !isBuiltIn(kind) || WITH_GENERATION.test(kind.kind);
}
