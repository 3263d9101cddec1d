/** Zod, in the version that Trimtab reads schemas with. */
export * as z from "zod";
export type { Duration } from "./base/duration.ts";
export type { DeepReadonly } from "./base/json.ts";
export type { Logger } from "./base/logger.ts";
export { httpsAgent, type TlsMaterial, type TlsOptions, tlsOptions } from "./base/tls/tls-options.ts";
export type { WatchEvent } from "./client/backend.ts";
export type {
  CallOptions,
  Client,
  DeleteOptions,
  JsonPatchOperation,
  ListOptions,
  MergePatch,
  Target,
  WriteOptions,
} from "./client/client.ts";
export { createClient } from "./client/create-client.ts";
export { ApiError, ConnectionError } from "./client/errors.ts";
export {
  type AppliedCertificate,
  applyCertificate,
  type CertificateOptions,
} from "./controller/certificates/apply-certificate.ts";
export type { ApplyOptions, ClusterContext, Context, PlanContext, StatusOf } from "./controller/context.ts";
export {
  type Controller,
  defineController,
  type Permission,
  type RunReport,
  type SourceContext,
} from "./controller/define-controller.ts";
export { manifests } from "./controller/manifests/declare.ts";
export { parseManifests } from "./controller/manifests/documents.ts";
export type {
  AppliedManifests,
  ApplyManifestsOptions,
  KindRule,
  ManifestObject,
  ManifestSettings,
  ManifestSource,
  Manifests,
} from "./controller/manifests/types.ts";
export { type Result, TerminalError, type Verdict, type Waiting } from "./controller/outcome.ts";
export type { Address, Eviction, ExecOptions, ExecResult, LogOptions, SessionOptions } from "./controller/pod-calls.ts";
export { metadataOnly, type Watch, type WatchOptions, watch } from "./controller/watch.ts";
export { type CommonStatus, type Condition, conditionOf } from "./object/conditions.ts";
export type { InputOf, Kind, KindOf, ObjectOf } from "./object/kind.ts";
export type { KubeObject, Metadata, MetadataInput, NamespacedMetadata, ObjectKey } from "./object/metadata.ts";
export { shortenName } from "./object/names.ts";
export { compareQuantities, parseQuantity } from "./object/quantity.ts";
export type { LabelSelector } from "./object/selector.ts";
export { defineOperator, type Operator } from "./operator/define-operator.ts";
export type { AlertRule } from "./operator/install-settings.ts";
export type { Observations, ObservedGauge, ObservedOptions } from "./operator/metrics/observed.ts";
export { type MigrationOptions, type MigrationResult, migrateStorage } from "./operator/migrate-storage.ts";
export type { Metrics, SetupContext } from "./operator/setup.ts";
export type { Column, Scale } from "./resource/columns.ts";
export { defineKind } from "./resource/define-kind.ts";
export { defineResource } from "./resource/define-resource.ts";
export type { Resource } from "./resource/resource.ts";
export {
  atomic,
  immutable,
  intOrString,
  listMap,
  listSet,
  maxEntries,
  openApi,
  quantity,
  rule,
  strictOnWrite,
} from "./resource/schema/helpers.ts";
export type { Keywords, Rule, WriteChecks } from "./resource/schema/structural.ts";
export { type AdmissionContext, type Draft, defineWebhook, type Webhook } from "./webhook/define-webhook.ts";
