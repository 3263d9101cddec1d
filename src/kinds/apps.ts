import type { IControllerRevision } from "kubernetes-models/apps/v1/ControllerRevision";
import type { IDaemonSet } from "kubernetes-models/apps/v1/DaemonSet";
import type { IDeployment } from "kubernetes-models/apps/v1/Deployment";
import type { IReplicaSet } from "kubernetes-models/apps/v1/ReplicaSet";
import type { IStatefulSet } from "kubernetes-models/apps/v1/StatefulSet";
import type { DeepReadonly } from "../base/json.ts";
import type { Kind, KindOf, ObjectOf, Stored } from "../object/kind.ts";
import { builtIn } from "./built-in.ts";

/** `controllerrevisions` in `apps/v1`. */
export const ControllerRevision: KindOf<IControllerRevision, "apps/v1", "ControllerRevision"> = /* @__PURE__ */ builtIn(
  "apps/v1",
  "ControllerRevision",
  "controllerrevisions",
);
export type ControllerRevision = ObjectOf<typeof ControllerRevision>;

/** `daemonsets` in `apps/v1`. */
export const DaemonSet: KindOf<IDaemonSet, "apps/v1", "DaemonSet"> = /* @__PURE__ */ builtIn(
  "apps/v1",
  "DaemonSet",
  "daemonsets",
);
export type DaemonSet = ObjectOf<typeof DaemonSet>;

/** `deployments` in `apps/v1`. */
export const Deployment: KindOf<IDeployment, "apps/v1", "Deployment"> = /* @__PURE__ */ builtIn(
  "apps/v1",
  "Deployment",
  "deployments",
);
export type Deployment = ObjectOf<typeof Deployment>;

/** `replicasets` in `apps/v1`. */
export const ReplicaSet: KindOf<IReplicaSet, "apps/v1", "ReplicaSet"> = /* @__PURE__ */ builtIn(
  "apps/v1",
  "ReplicaSet",
  "replicasets",
);
export type ReplicaSet = ObjectOf<typeof ReplicaSet>;

type StatefulSetSpec = NonNullable<IStatefulSet["spec"]>;
type ClaimTemplate = NonNullable<StatefulSetSpec["volumeClaimTemplates"]>[number];

/** A claim template needs no `apiVersion` or `kind`, though the published type asks for them. */
type StatefulSetInput = DeepReadonly<{
  spec?: Omit<StatefulSetSpec, "volumeClaimTemplates"> & { volumeClaimTemplates?: Partial<ClaimTemplate>[] };
}>;

/** `statefulsets` in `apps/v1`. */
export const StatefulSet: Kind<
  Stored<IStatefulSet, "apps/v1", "StatefulSet", "Namespaced">,
  StatefulSetInput
> = /* @__PURE__ */ builtIn("apps/v1", "StatefulSet", "statefulsets");
export type StatefulSet = ObjectOf<typeof StatefulSet>;
