// What a cluster shows of an operator's process: its Deployment, and its Lease.
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { UsageError } from "../../base/errors.ts";
import type { Client } from "../../client/client.ts";
import { hasCode } from "../../client/errors.ts";
import { Deployment } from "../../kinds/apps.ts";
import { Lease } from "../../kinds/coordination.ts";
import { installNames } from "../../operator/names.ts";

/** A little longer than the default time between renewals. */
const RENEWAL_WAIT_MS = 3000;

export interface Presence {
  /** Where the operator runs, or would. */
  readonly namespace: string;
  readonly deployment?: Deployment;
  /** The namespaces that the Deployment watches. Empty for all. */
  readonly watched: readonly string[];
  /** The Deployment runs with `--leader-elect`. */
  readonly elects: boolean;
  readonly leases: readonly Lease[];
  /** The holder of a Lease that is being renewed. */
  readonly leader?: string;
}

export async function presenceOf(client: Client, operator: string): Promise<Presence> {
  const deployment = await findDeployment(client, operator);
  const namespace = deployment?.metadata.namespace ?? installNames(operator).namespace;
  const args = deployment?.spec?.template.spec?.containers.flatMap(({ args = [] }) => args) ?? [];
  const text = { type: "string" } as const;
  const options = {
    namespace: { ...text, multiple: true },
    "leader-election-id": text,
    "leader-election-namespace": text,
  };
  const { values } = parseArgs({ args, options, strict: false });
  const id = values["leader-election-id"];
  const isOurs = (name: string): boolean => (id ? name === id : isLeaseOf(operator, name));
  const readLeases = async (): Promise<Lease[]> => {
    const all = await client.list(Lease, { namespace: String(values["leader-election-namespace"] ?? namespace) });
    return all.filter(({ metadata }) => isOurs(metadata.name));
  };
  const leases = await readLeases();
  return {
    namespace,
    deployment,
    watched: [values.namespace ?? []].flat().flatMap((names) => String(names).split(",")),
    elects: ![undefined, "false"].includes((values as Record<string, string>)["leader-elect"]),
    leases,
    leader: await leaderOf(leases, readLeases),
  };
}

/** Each shard adds a hash of its selector. */
export function isLeaseOf(operator: string, name: string): boolean {
  return new RegExp(`^${operator}(-[0-9a-f]{8})?$`).test(name);
}

/** `deploy` would start a second operator beside such an install, and `undeploy` would remove half of it. */
export function refuseOtherInstall(operator: string, deployment: Deployment | undefined, next: string): void {
  if (!deployment) return;
  const { namespace, annotations } = deployment.metadata;
  const isHelms = annotations?.["meta.helm.sh/release-name"] !== undefined;
  if (!isHelms && namespace === installNames(operator).namespace) return;
  throw new UsageError(
    `${operator} was installed ${isHelms ? "by Helm" : "another way"}, in namespace ${namespace}. ${next}`,
  );
}

/** Helm or an overlay may have put it in another namespace. */
export async function findDeployment(client: Client, operator: string): Promise<Deployment | undefined> {
  const { namespace, manager: name } = installNames(operator);
  const usual = await client.get(Deployment, { namespace, name });
  if (usual) return usual;
  try {
    return (await client.list(Deployment, { allNamespaces: true, fields: { "metadata.name": name } }))[0];
  } catch (error) {
    if (hasCode(error, 403)) return undefined;
    throw error;
  }
}

/** A Lease outlives its holder, and this machine's clock may be wrong, so only a renewal that is seen counts. */
async function leaderOf(leases: readonly Lease[], read: () => Promise<Lease[]>): Promise<string | undefined> {
  const waits = leases
    .filter(({ spec }) => spec?.holderIdentity)
    .map(({ spec }) => {
      const durationMs = (spec?.leaseDurationSeconds ?? 0) * 1000;
      const leftMs = Date.parse(spec?.renewTime ?? "") + durationMs - Date.now() || 0;
      return Math.max(RENEWAL_WAIT_MS, Math.min(durationMs, leftMs));
    });
  const end = performance.now() + Math.max(0, ...waits);
  const seen = new Set(leases.map(({ spec }) => spec?.renewTime));
  while (performance.now() < end) {
    await sleep(200);
    const renewed = (await read()).find(({ spec }) => spec?.holderIdentity && !seen.has(spec.renewTime));
    if (renewed) return renewed.spec?.holderIdentity;
  }
  return undefined;
}
