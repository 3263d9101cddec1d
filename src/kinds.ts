export {
  MutatingWebhookConfiguration,
  ValidatingAdmissionPolicy,
  ValidatingAdmissionPolicyBinding,
  ValidatingWebhookConfiguration,
} from "./kinds/admission.ts";
export { CustomResourceDefinition } from "./kinds/apiextensions.ts";
export { APIService } from "./kinds/apiregistration.ts";
export { ControllerRevision, DaemonSet, Deployment, ReplicaSet, StatefulSet } from "./kinds/apps.ts";
export { SelfSubjectReview, TokenReview } from "./kinds/authentication.ts";
export {
  LocalSubjectAccessReview,
  SelfSubjectAccessReview,
  SelfSubjectRulesReview,
  SubjectAccessReview,
} from "./kinds/authorization.ts";
export { HorizontalPodAutoscaler } from "./kinds/autoscaling.ts";
export { CronJob, Job } from "./kinds/batch.ts";
export { CertificateSigningRequest } from "./kinds/certificates.ts";
export { Lease } from "./kinds/coordination.ts";
export {
  Binding,
  ComponentStatus,
  ConfigMap,
  CoreEvent,
  Endpoints,
  LimitRange,
  Namespace,
  Node,
  PersistentVolume,
  PersistentVolumeClaim,
  Pod,
  PodTemplate,
  ReplicationController,
  ResourceQuota,
  Secret,
  Service,
  ServiceAccount,
} from "./kinds/core.ts";
export { EndpointSlice } from "./kinds/discovery.ts";
export { Event } from "./kinds/events.ts";
export { FlowSchema, PriorityLevelConfiguration } from "./kinds/flowcontrol.ts";
export { Ingress, IngressClass, IPAddress, NetworkPolicy, ServiceCIDR } from "./kinds/networking.ts";
export { RuntimeClass } from "./kinds/node.ts";
export { PodDisruptionBudget } from "./kinds/policy.ts";
export { ClusterRole, ClusterRoleBinding, Role, RoleBinding } from "./kinds/rbac.ts";
export { DeviceClass, ResourceClaim, ResourceClaimTemplate, ResourceSlice } from "./kinds/resource.ts";
export { type Rollout, rolloutOf } from "./kinds/rollout.ts";
export { PriorityClass } from "./kinds/scheduling.ts";
export { probe, resourceRequirements } from "./kinds/schemas/container.ts";
export { envFromSource, envVar } from "./kinds/schemas/env.ts";
export {
  dnsHost,
  dnsLabel,
  imageReference,
  imageRepository,
  labelValue,
  localObjectReference,
  objectName,
  serviceName,
} from "./kinds/schemas/names.ts";
export { affinity, labelSelector, toleration, topologySpreadConstraint } from "./kinds/schemas/placement.ts";
export { podPlacement, podPlacementOf } from "./kinds/schemas/pod-placement.ts";
export { podSecurityContext, securityContext } from "./kinds/schemas/security.ts";
export { deploymentStatus, serviceStatus } from "./kinds/schemas/statuses.ts";
export {
  container,
  embeddedMetadata,
  jobSpec,
  jobTemplateSpec,
  persistentVolumeClaimSpec,
  persistentVolumeClaimTemplate,
  podSpec,
  podTemplateSpec,
  serviceSpec,
} from "./kinds/schemas/templates.ts";
export { volume, volumeMount } from "./kinds/schemas/volumes.ts";
export {
  CSIDriver,
  CSINode,
  CSIStorageCapacity,
  StorageClass,
  VolumeAttachment,
  VolumeAttributesClass,
} from "./kinds/storage.ts";
export { assignedIdsOf, escapeVariables, ordinalOf, type PodIds, secretValue } from "./kinds/values.ts";
export { whyNotRunning } from "./kinds/why-not-running.ts";
