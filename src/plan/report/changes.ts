// Turns what a resource's runs did to objects into the changes that a plan shows.
import { toJson } from "../../base/json-text.ts";
import { MARKER_ANNOTATION, markerOf, OWNER_LABEL } from "../../controller/children/ownership.ts";
import { isSecret, resourceName } from "../../object/kind.ts";
import { controllerOf, type KubeObject, keyOf } from "../../object/metadata.ts";
import type { Spot, Touch, Trail } from "../trail.ts";
import { differences, type FieldChange, fieldPath, telling } from "./fields.ts";
import { isRegenerated } from "./generated.ts";
import { type PodEffect, podEffectOf } from "./pods.ts";
import type { Secrets } from "./secrets.ts";

export interface ObjectName {
  /** Absent for the operator's own cluster. */
  readonly cluster?: string;
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
}

export interface ObjectChange extends ObjectName {
  /** `prune` deletes one of the resource's children, and `delete` any other object. */
  readonly action: "create" | "update" | "recreate" | "adopt" | "prune" | "delete";
  readonly fields: readonly FieldChange[];
  readonly pods: PodEffect;
  /** It happens only if the rollouts before it succeed. */
  readonly afterRollout: boolean;
  /** Why the API server could not judge it. */
  readonly unchecked?: string;
}

export interface Lens {
  readonly secrets: Secrets;
  /** The fields, by object and path, that get another value in every run, each with its value in a second plan. */
  readonly generated: ReadonlyMap<string, unknown>;
  /** The kinds, by `resourceName`, that this operator has admission webhooks for. */
  readonly admitted: ReadonlySet<string>;
}

const GENERATED = "(generated)";
const ALLOCATED = /^spec\.(clusterIPs?|healthCheckNodePort|ports\[.*\]\.nodePort)$/;
/** What makes an object a child says nothing that "create" and "adopt" do not. */
const LINKS = [
  fieldPath("metadata.annotations", MARKER_ANNOTATION),
  fieldPath("metadata.labels", OWNER_LABEL),
  "metadata.ownerReferences",
];

export function nameOf({ cluster, kind, key }: Spot, secrets: Secrets): ObjectName {
  return { cluster: cluster || undefined, kind: kind.kind, namespace: key.namespace, name: secrets.inName(key.name) };
}

/** `restless` names the fields that are left out because every run rewrites them, whatever its version. */
export function changesOn(
  { touches }: Trail,
  resource: KubeObject | undefined,
  lens: Lens,
): { changes: ObjectChange[]; restless: string[] } {
  const restless: string[] = [];
  const changes = [...touches].flatMap(([spot, touch]): ObjectChange[] => {
    const action = actionOf(touch, resource);
    if (!action) return [];
    const fields = fieldsOf(spot, touch, action).flatMap((field) => {
      const again = lens.generated.get(`${spot.id} ${field.path}`);
      const isRestless = isRegenerated(field, again) || (again !== undefined && field.before === undefined);
      if (!isRestless) return lens.secrets.inField(field, isSecret(spot.kind));
      // A new field, a new password and a restart are real, however often they happen.
      if (field.before === undefined || isSecret(spot.kind) || /^spec\.template\b/.test(field.path))
        return { ...lens.secrets.inField(field, isSecret(spot.kind)), after: GENERATED };
      restless.push(lens.secrets.inName(`${field.path} of ${spot.kind.kind} ${keyOf(spot.key)}`));
      return [];
    });
    if (action === "update" && fields.length === 0) return [];
    const pods = podEffectOf(spot.kind, touch);
    const outdated = Math.max(0, pods.outdated - replacedPodsOf(touch.before, touches));
    const ourWebhook = lens.admitted.has(resourceName(spot.kind)) ? "the upgrade replaces its webhook" : undefined;
    const isOwnBody = fields.some(({ path }) => !path.startsWith("metadata"));
    const unchecked = isOwnBody || !touch.before ? (touch.unchecked ?? ourWebhook) : undefined;
    const { afterRollout } = touch;
    return [{ ...nameOf(spot, lens.secrets), action, fields, pods: { ...pods, outdated }, afterRollout, unchecked }];
  });
  return { changes, restless };
}

function actionOf({ before, after }: Touch, resource: KubeObject | undefined): ObjectChange["action"] | undefined {
  if (!before) return after && "create";
  const isChild = (object: KubeObject): boolean => {
    const marker = markerOf(object);
    const uid = controllerOf(object.metadata)?.uid ?? (marker?.lifetime === "owner" ? undefined : marker?.uid);
    if (!resource) return false;
    return marker?.lifetime === "kept" ? marker.owner === keyOf(resource.metadata) : uid === resource.metadata.uid;
  };
  if (!after || (after.metadata.deletionTimestamp && !before.metadata.deletionTimestamp))
    return isChild(before) ? "prune" : "delete";
  // A StatefulSet has made the pod again, and not the operator.
  if (before.metadata.uid !== after.metadata.uid)
    return before.kind === "Pod" && !isChild(after) ? "delete" : "recreate";
  return isChild(after) && !(isChild(before) && before.metadata.labels?.[OWNER_LABEL]) ? "adopt" : "update";
}

function fieldsOf({ kind }: Spot, { before, after, asked }: Touch, action: ObjectChange["action"]): FieldChange[] {
  if (!after || action === "prune" || action === "delete") return [];
  const isAllocated = ({ path, after: value }: FieldChange): boolean =>
    resourceName(kind) === "services" &&
    ALLOCATED.test(path) &&
    [value ?? []].flat().some((each) => !toJson(asked ?? {}).includes(toJson(each)));
  // A Job's selector holds its uid.
  const isNewUid = ({ after: value }: FieldChange): boolean => value === after.metadata.uid;
  return differences(before ? telling(before) : { metadata: {} }, telling(after))
    .filter(({ path }) => action === "update" || !LINKS.some((link) => path.startsWith(link)))
    .map((field) => (isAllocated(field) || isNewUid(field) ? { ...field, after: GENERATED } : field));
}

/** The pods of a workload that the operator deletes itself. Each is a change of its own. */
function replacedPodsOf(workload: KubeObject | undefined, touches: Trail["touches"]): number {
  const isReplaced = ({ before, after }: Touch): boolean =>
    before?.kind === "Pod" &&
    controllerOf(before.metadata)?.uid === workload?.metadata.uid &&
    before.metadata.uid !== after?.metadata.uid;
  return [...touches.values()].filter(isReplaced).length;
}
