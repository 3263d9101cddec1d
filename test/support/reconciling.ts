// A controller that, unlike `inMemory`, keeps its caches and its memory between runs, and notes what wakes it.
import { setImmediate } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { silentLogger } from "../../src/base/logger.ts";
import { abortScope } from "../../src/base/signals.ts";
import { Caches } from "../../src/cache/caches.ts";
import type { ApiRequest, Backend } from "../../src/client/backend.ts";
import { Client } from "../../src/client/client.ts";
import type { Controller } from "../../src/controller/define-controller.ts";
import type { Connection, Environment } from "../../src/controller/environment.ts";
import { ReconcileLoop } from "../../src/controller/loop/reconcile-loop.ts";
import { MemoryBackend } from "../../src/testing/memory/memory-backend.ts";
import { FakeClock } from "./fake-clock.ts";

/** `refuse` may answer any of the operator's requests with an error. */
export function memoryCluster(refuse: (request: ApiRequest) => Error | undefined = () => undefined) {
  const server = new MemoryBackend();
  const backend: Backend = {
    async send(request) {
      const error = refuse(request);
      if (error) throw error;
      return server.send(request);
    },
    watch: (request) => server.watch(request),
  };
  return { backend, client: new Client(server, { namespace: "default" }) };
}

export function connectionTo(backend: Backend, name = "") {
  const { signal, abort } = abortScope();
  onTestFinished(() => abort());
  const connection: Connection = { name, backend, caches: new Caches(backend, silentLogger, new FakeClock(), signal) };
  return { ...connection, close: abort };
}

export async function reconciling(
  controller: Controller,
  backend: Backend,
  settings: Partial<Environment> = {},
  place: Partial<Connection> = {},
) {
  const home = { ...connectionTo(backend), ...place };
  const env: Environment = {
    operatorName: "test-operator",
    home,
    namespaces: [],
    shard: [],
    deps: undefined,
    log: silentLogger,
    clock: new FakeClock(),
    abort: abortScope().signal,
    ...settings,
  };
  const loop = new ReconcileLoop(controller["~definition"], env);
  await home.caches.start();
  loop.listen();
  return {
    /** Whether something has woken the resource since its last run began. Events in memory take no I/O to arrive. */
    async isWoken(name: string) {
      await setImmediate();
      return loop.causesFor(`default/${name}`).length > 0;
    },
    async run(name: string) {
      await setImmediate();
      return loop.runOnce(`default/${name}`);
    },
  };
}
