// Opens one connection to a pod: to its address inside the cluster, and by port-forward from outside.
import { once } from "node:events";
import { createConnection, type Socket } from "node:net";
import { addAbortSignal, type Duplex } from "node:stream";
import { type Duration, milliseconds } from "../../base/duration.ts";
import { messageOf, UsageError } from "../../base/errors.ts";
import { abortScope } from "../../base/signals.ts";
import { ApiError, ConnectionError } from "../../client/errors.ts";
import type { Pod } from "../../kinds/core.ts";
import { keyOf } from "../../object/metadata.ts";
import type { ConnectOptions } from "../pod-calls.ts";
import type { Visit } from "../run/run.ts";

const DEFAULT_TIMEOUT: Duration = "5s";

export interface Target {
  /** The method of `ctx` that asks, for messages. */
  readonly call: "connect" | "session";
  readonly pod: Pod;
  readonly port: number;
  readonly timeoutMs: number;
}

export function checkedTarget(
  { run }: Visit,
  call: Target["call"],
  pod: Pod,
  port: number,
  options: ConnectOptions,
): Target {
  const { connects, name } = run.controller.definition;
  if (!connects) throw new UsageError(`Controller "${name}" uses ctx.${call}. Add \`connects: true\` to it.`);
  if (!Number.isInteger(port) || port < 1 || port > 65535) throw new UsageError(`${port} is not a port number.`);
  return { call, pod, port, timeoutMs: milliseconds(options.timeout ?? DEFAULT_TIMEOUT) };
}

/** The signal destroys the stream, also after it has been returned. */
export async function dial(
  { run, cluster }: Visit,
  { call, pod, port, timeoutMs }: Target,
  signal: AbortSignal,
): Promise<Duplex> {
  const { pods, isInside } = cluster.connection;
  if (!pods.portForward)
    throw new UsageError(`ctx.${call} needs a cluster with a real node, and this one is in memory.`);
  const { phase, podIP: host } = pod.status ?? {};
  const attempt = abortScope(signal);
  const expire = (): void => attempt.abort(new Error(`no answer within ${timeoutMs / 1000}s`));
  const cancelTimeout = run.controller.env.clock.after(timeoutMs, expire);
  try {
    // A pod that has ended still shows its address, which may belong to another pod by now.
    if (phase === "Succeeded" || phase === "Failed") throw new Error("it has ended");
    if (!host) throw new Error("it has no IP address yet");
    const stream = await (isInside
      ? openTcp(host, port, attempt.signal)
      : pods.portForward(pod.metadata, port, attempt.signal));
    return addAbortSignal(attempt.signal, stream)
      .on("error", () => {})
      .on("close", attempt.release);
  } catch (error) {
    const cause = attempt.signal.reason ?? error;
    attempt.abort();
    signal.throwIfAborted();
    if (cause instanceof ApiError) throw cause;
    const problem = `Cannot connect to port ${port} of pod ${keyOf(pod.metadata)}: ${messageOf(cause)}`;
    throw new ConnectionError(problem, { cause });
  } finally {
    cancelTimeout();
  }
}

async function openTcp(host: string, port: number, signal: AbortSignal): Promise<Socket> {
  const socket = createConnection({ host, port, allowHalfOpen: true, noDelay: true });
  await once(addAbortSignal(signal, socket), "connect").catch((error: NodeJS.ErrnoException) => {
    throw error.code === "ECONNREFUSED" ? new Error("connection refused") : error;
  });
  return socket;
}
