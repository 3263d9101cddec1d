export type { Cluster, ClusterHandle } from "./testing/cluster.ts";
export type { AuditEntry } from "./testing/control-plane/audit-log.ts";
export { attachCluster, type ClusterOptions, startCluster } from "./testing/control-plane/start-cluster.ts";
export { type EventuallyOptions, eventually } from "./testing/eventually.ts";
export { type FaultProxy, type FaultProxyOptions, startFaultProxy } from "./testing/fault-proxy/fault-proxy.ts";
export type { Fault, FaultOptions, FaultReply } from "./testing/fault-proxy/faults.ts";
export type { ProxiedRequest, RequestMatcher } from "./testing/fault-proxy/requests.ts";
export { type InMemoryController, type InMemoryOptions, inMemory, type ReconcileReport } from "./testing/in-memory.ts";
export { memoryClient } from "./testing/memory/memory-backend.ts";
export type { PodStandIns } from "./testing/memory/pods.ts";
export type { TestClock } from "./testing/memory/stepped-clock.ts";
export {
  type LogEntry,
  type RunningOperator,
  type RunOperatorOptions,
  runOperator,
} from "./testing/operator/run-operator.ts";
export { checkRoundTrips, type RoundTripOptions } from "./testing/round-trip.ts";
export type { ImageFailure, SimulatedNode } from "./testing/simulated-node/rules.ts";
export type {
  CheckName,
  Exemption,
  OperatorCommand,
  VerifyOptions,
  VerifyProgress,
  VerifyScene,
  VerifySettings,
} from "./verify/options.ts";
export type { Finding, ScenarioNote, VerifyCoverage, VerifyReport } from "./verify/report/report.ts";
export { verify } from "./verify/verify.ts";
