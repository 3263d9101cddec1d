import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../base/errors.ts";
import { lifetime, whenAborted } from "../../base/signals.ts";
import type { WatchEvent } from "../../client/backend.ts";
import type { Client, ListOptions } from "../../client/client.ts";
import { hasCode } from "../../client/errors.ts";
import { ConfigMap, Node, PersistentVolume, PersistentVolumeClaim, Pod } from "../../kinds/core.ts";
import type { Kind, ObjectOf } from "../../resource/kind.ts";
import { NODE_IP } from "./pod-status.ts";
import { PodKeeper } from "./pods.ts";
import { NODE_NAME, RULES } from "./rules.ts";
import { provision, reclaim, registerStorageClass } from "./volumes.ts";

const RETRY_MS = 200;

/** Registers the simulated node, which then works until the signal aborts. */
export async function startSimulatedNode(client: Client, signal: AbortSignal): Promise<void> {
  await Promise.all([registerNode(client), registerStorageClass(client), client.apply(ConfigMap, { metadata: RULES })]);
  void keepServing(client, signal);
}

async function registerNode(client: Client): Promise<void> {
  const room = { cpu: "100k", memory: "1Pi", "ephemeral-storage": "1Pi", pods: "100k" };
  const now = new Date().toISOString();
  const labels = { "kubernetes.io/hostname": NODE_NAME, "kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64" };
  const node = {
    metadata: { name: NODE_NAME, labels },
    status: {
      capacity: room,
      allocatable: room,
      addresses: [{ type: "InternalIP", address: NODE_IP }],
      conditions: [
        { type: "Ready", status: "True", reason: "Simulated", lastHeartbeatTime: now, lastTransitionTime: now },
      ],
    },
  };
  await client.create(Node, node);
}

async function keepServing(client: Client, signal: AbortSignal): Promise<void> {
  let addresses = 0;
  const newAddress = (): string => {
    const number = ++addresses;
    return `242.${(number >> 16) & 255}.${(number >> 8) & 255}.${number & 255}`;
  };
  let reported = "";
  while (!signal.aborted) {
    const failure = await serve(client, newAddress, signal);
    // Anything else is the API server being away, which tests arrange on purpose.
    if ((hasCode(failure, 400, 422) || failure instanceof SyntaxError) && failure.message !== reported) {
      reported = failure.message;
      process.emitWarning(`The simulated node is stuck: ${messageOf(failure)}`);
    }
    await sleep(RETRY_MS, undefined, { ref: false });
  }
}

/** Works until anything fails, and returns why. Each watch starts with what exists, so none resumes. */
async function serve(client: Client, newAddress: () => string, parent: AbortSignal): Promise<unknown> {
  const { signal, abort } = lifetime(parent);
  const follow = <K extends Kind>(
    kind: K,
    options: ListOptions,
    handle: (event: WatchEvent<ObjectOf<K>>) => unknown,
  ): void => {
    const consume = async (): Promise<void> => {
      while (!signal.aborted) {
        for await (const event of await client.watch(kind, { ...options, signal })) {
          if (event.type !== "BOOKMARK") await handle(event);
        }
      }
    };
    consume().catch(abort);
  };
  const pods = new PodKeeper(client, newAddress, signal, abort);
  // Not selected by node: the server gives such a watch a buffer of ten events, and ends it in any burst.
  follow(Pod, { allNamespaces: true }, (event) => event.object.spec?.nodeName === NODE_NAME && pods.observe(event));
  follow(ConfigMap, { namespace: RULES.namespace, fields: { "metadata.name": RULES.name } }, () => pods.rulesChanged());
  follow(
    PersistentVolumeClaim,
    { allNamespaces: true },
    ({ type, object }) => type === "DELETED" || provision(client, object),
  );
  follow(PersistentVolume, {}, ({ type, object }) => type === "DELETED" || reclaim(client, object));
  await whenAborted(signal);
  return signal.reason;
}
