// `ctx.connect`. Drivers want a host and a port, and few can take a stream, so the run listens on loopback and relays.
// It does so inside a cluster too, because holding every connection lets it cut them when it ends or loses leadership.
import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { addAbortSignal, type Duplex } from "node:stream";
import { messageOf } from "../../base/errors.ts";
import { abortScope } from "../../base/signals.ts";
import type { Pod } from "../../kinds/core.ts";
import { keyOf } from "../../object/metadata.ts";
import type { Address, ConnectOptions } from "../pod-calls.ts";
import type { Visit } from "../run/run.ts";
import { checkedTarget, dial } from "./dial.ts";

export async function connect(visit: Visit, pod: Pod, port: number, options: ConnectOptions = {}): Promise<Address> {
  const { calls, log } = visit.run;
  const target = checkedTarget(visit, "connect", pod, port, options);
  const { signal, abort } = abortScope(calls.signal);
  calls.onEnd(abort);
  const open = (): Promise<Duplex> => dial(visit, target, signal);
  // The first connection is opened now, so that the author learns why it fails. A driver would only see a reset.
  const unused = [await open()];
  const report = (error: unknown): void => (signal.aborted ? undefined : log.warn(messageOf(error)));
  const server = createServer({ allowHalfOpen: true, noDelay: true }, async (driver) => {
    addAbortSignal(signal, driver).on("error", () => {});
    const first = unused.pop();
    try {
      await relay(driver, first?.readable ? first : await open(), `port ${port} of pod ${keyOf(pod.metadata)}`);
    } catch (error) {
      report(error);
      // The connection is reset, since a driver might take an orderly end for the end of a complete reply.
      if (!driver.destroyed) driver.resetAndDestroy();
    }
  });
  await once(server.listen({ host: "127.0.0.1", port: 0, signal }), "listening", { signal });
  server.on("error", report);
  return { host: "127.0.0.1", port: (server.address() as AddressInfo).port };
}

function relay(driver: Socket, pod: Duplex, what: string): Promise<void> {
  if (driver.destroyed) pod.destroy();
  // After an orderly end, the pod may have yet to read the last bytes.
  driver.on("close", (failed) => (failed || !driver.readableEnded ? pod.destroy() : pod.resume()));
  driver.pipe(pod).pipe(driver);
  return new Promise((resolve, reject) => {
    pod.on("close", resolve);
    pod.on("error", (error) => reject(new Error(`Lost the connection to ${what}: ${error.message}`)));
  });
}
