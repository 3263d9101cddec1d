// One run's view of a cache's pods: what Kubernetes says of each, and what its Redis says.
import type { Duplex } from "node:stream";
import type { Context } from "trimtab";
import { ordinalOf, Pod } from "trimtab/kinds";
import { safeMaxMemory } from "./memory.ts";
import { labelsOf, OPERATOR_USER, PORT, REVISION_ANNOTATION, ROLE_LABEL, TLS_PORT } from "./names.ts";
import { type Access, busyFrom, Connection, TIMEOUT_MS, type Usage } from "./redis.ts";
import type { RedisCache } from "./rediscache.ts";
import type { Instance } from "./state.ts";
import { HandshakeError, handshake, type Served, servedOn } from "./tls/handshake.ts";
import { memberOf, type Tls } from "./tls/mode.ts";
import type { Credentials } from "./users.ts";

export type PodContext = Context<typeof RedisCache, { writes: typeof Pod }>;

/** The kubelet gives every container two seconds, and takes a moment to act. */
const KILL_LAG_MS = 5000;

type ContainerStatus = NonNullable<NonNullable<Pod["status"]>["containerStatuses"]>[number];
type Answer = Pick<
  Peer,
  "redis" | "server" | "usage" | "access" | "trouble" | "busy" | "loading" | "served" | "untrusted"
>;

export interface Peer extends Instance {
  readonly pod: Pod;
  readonly redis?: Connection;
  readonly usage?: Usage;
  readonly access?: Access;
  readonly served?: Served;
  /** Why it did not answer. */
  readonly trouble?: string;
}

interface Observer {
  /** Pods of another revision are outdated. */
  observe(revision: string | undefined): Promise<Peer[]>;
}

/** Each pod is dialled once, so a silent one costs the run one time-out. */
export function observerOf(cache: RedisCache, ctx: PodContext, { operator, former }: Credentials, tls: Tls): Observer {
  const passwords = former ? [operator, former] : [operator];
  const troubles = new Map<string, Answer>();

  async function open(stream: Duplex, pod: Pod, hasTls: boolean): Promise<{ redis: Connection; served?: Served }> {
    const socket = hasTls ? await handshake(stream, tls, TIMEOUT_MS) : undefined;
    const served = socket && servedOn(socket);
    return { served, redis: await Connection.open(socket ?? stream, passwords, pod.metadata.uid) };
  }

  async function inspect(pod: Pod): Promise<Answer> {
    const hasTls = memberOf(pod).mode !== "off";
    let checked: Answer | undefined;
    const opened = await ctx.session(pod, hasTls ? TLS_PORT : PORT, {
      name: OPERATOR_USER,
      timeout: TIMEOUT_MS,
      open: (stream) => open(stream, pod, hasTls),
      // A connection outlives the password that opened it, and would hide that the operator has been locked out.
      async check(kept): Promise<void> {
        if (kept.served && tls.certificate && kept.served.fingerprint !== tls.certificate.fingerprint)
          throw new Error("Only a new connection shows whether the new certificate has arrived.");
        checked = { ...kept, ...(await kept.redis.inspect(operator)) };
      },
    });
    return checked?.redis === opened.redis ? checked : { ...opened, ...(await opened.redis.inspect()) };
  }

  async function ask(pod: Pod): Promise<Answer> {
    const { uid } = pod.metadata;
    const known = troubles.get(uid);
    if (known) return known;
    try {
      return await inspect(pod);
    } catch (error) {
      ctx.signal.throwIfAborted();
      const { message } = error as Error;
      const trouble = {
        trouble: message,
        busy: busyFrom(error as Error),
        loading: message.startsWith("LOADING"),
        untrusted: error instanceof HandshakeError && error.fault === "untrusted",
      };
      troubles.set(uid, trouble);
      return trouble;
    }
  }

  async function observe(revision: string | undefined): Promise<Peer[]> {
    const pods = await podsOf(cache, ctx);
    const peers = await Promise.all(
      pods.map(async (pod) => ({ pod, ...describe(pod, revision), ...(await ask(pod)) })),
    );
    return peers.sort((a, b) => a.ordinal - b.ordinal);
  }

  return { observe };
}

export async function podsOf(cache: RedisCache, ctx: PodContext): Promise<Pod[]> {
  return (await ctx.list(Pod, { labels: labelsOf(cache) })).filter(
    ({ metadata: { name, annotations } }) =>
      name === `${cache.metadata.name}-${ordinalOf(name)}` && annotations?.[REVISION_ANNOTATION],
  );
}

export function containerStatusOf({ status }: Pod): ContainerStatus | undefined {
  return status?.containerStatuses?.find(({ name }) => name === "redis");
}

/** The operator may hold one of the connections that it has. */
export function refusesClients({ busy, usage }: Peer): boolean {
  return busy === "clients" || (usage !== undefined && usage.clients >= usage.maxClients);
}

/** Whether its data would leave room for a fork. */
export function fitsSafely({ pod, usage }: Peer): boolean {
  const limit = memoryLimitOf(pod);
  return usage !== undefined && (!limit || usage.memory < safeMaxMemory(limit));
}

export function memoryLimitOf({ spec }: Pod): string | number | undefined {
  return spec?.containers.find(({ name }) => name === "redis")?.resources?.limits?.memory;
}

export function describe(pod: Pod, revision: string | undefined): Instance {
  const { metadata, status } = pod;
  const role = metadata.labels?.[ROLE_LABEL];
  return {
    name: metadata.name,
    ordinal: ordinalOf(metadata.name),
    address: status?.podIP,
    routed: role === "master" || role === "replica" ? role : undefined,
    running: containerStatusOf(pod)?.state?.running !== undefined,
    terminating: metadata.deletionTimestamp !== undefined,
    killedBy: metadata.deletionTimestamp ? Date.parse(metadata.deletionTimestamp) + KILL_LAG_MS : undefined,
    tls: memberOf(pod).mode !== "off",
    outdated: revision !== undefined && metadata.annotations?.[REVISION_ANNOTATION] !== revision,
  };
}
