// What Kubernetes says of a Database's pods.
import type { Context } from "trimtab";
import { ordinalOf, Pod, type StatefulSet } from "trimtab/kinds";
import type { Database, Engine } from "../database.ts";
import { parseDisk } from "./disk.ts";
import { ORDER_ANNOTATION, READ_LABEL, ROLE_LABEL, serverLabelsOf, VERSION_ANNOTATION } from "./names.ts";
import { parseOrder } from "./orders.ts";
import type { Member } from "./state.ts";
import { canOpen } from "./versions.ts";

export function wantedPodsOf({ spec }: Database): number {
  return spec.engine === "postgres" && spec.highAvailability ? 3 : 1;
}

export async function podsOf(
  database: Database,
  ctx: Context<typeof Database, { writes: typeof Pod }>,
): Promise<Pod[]> {
  const pods = await ctx.list(Pod, { labels: serverLabelsOf(database) });
  return pods.filter(({ metadata: { name } }) => name === `${database.metadata.name}-${ordinalOf(name)}`);
}

/** Nothing while Kubernetes has not taken in the template, or while that could not open the data. */
export function revisionOf({ metadata, spec, status }: StatefulSet, engine: Engine, data?: string): string | undefined {
  const version = spec?.template.metadata?.annotations?.[VERSION_ANNOTATION] ?? "";
  const isUsable = status?.observedGeneration === metadata.generation && canOpen(engine, version, data ?? version);
  return isUsable ? status?.updateRevision : undefined;
}

/** A pod of another revision is outdated. */
export function describe(pod: Pod, engine: Engine, revision?: string): Member {
  const { name, uid, labels, annotations, deletionTimestamp } = pod.metadata;
  const container = pod.status?.containerStatuses?.[0];
  const started = container?.state?.running?.startedAt;
  return {
    name,
    uid,
    ordinal: ordinalOf(name),
    address: pod.status?.podIP,
    ...volumeOf(pod, engine),
    startedAt: started ? Date.parse(started) : undefined,
    failing: container?.state?.waiting?.reason === "CrashLoopBackOff" && container.restartCount >= 3,
    ready: container?.ready ?? false,
    routed: labels?.[ROLE_LABEL] === "primary",
    reads: labels?.[READ_LABEL] === "true",
    terminating: deletionTimestamp !== undefined,
    outdated: revision !== undefined && labels?.["controller-revision-hash"] !== revision,
    order: parseOrder(annotations?.[ORDER_ANNOTATION]),
    disk: container?.ready
      ? undefined
      : parseDisk((container?.state?.terminated ?? container?.lastState?.terminated)?.message),
    trouble: troubleOf(pod),
  };
}

function volumeOf({ metadata, status }: Pod, engine: Engine): Pick<Member, "volume" | "dataVersion"> {
  const inspection = status?.initContainerStatuses?.find(({ name }) => name === "inspect")?.state?.terminated;
  if (inspection?.exitCode !== 0 || !inspection.message) return {};
  const [held, version = ""] = inspection.message.trim().split(" ");
  const own = metadata.annotations?.[VERSION_ANNOTATION] ?? "";
  const container = status?.containerStatuses?.[0];
  if (held === "empty") return { volume: "empty", dataVersion: container?.ready ? own : undefined };
  if (held !== engine || !/^\d+\.\d+$/.test(version)) return { volume: "foreign" };
  if (!canOpen(engine, own, version)) return { volume: "otherVersion", dataVersion: version };
  return { volume: "data", dataVersion: own };
}

function troubleOf({ status }: Pod): string | undefined {
  const unplaced = status?.conditions?.find(({ type, status }) => type === "PodScheduled" && status === "False");
  const containers = [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
  return unplaced?.reason ?? containers.find(({ state }) => state?.waiting)?.state?.waiting?.reason;
}
