import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type Clock, systemClock } from "../../base/clock.ts";
import { type AbortScope, abortScope, whenAborted } from "../../base/signals.ts";
import { Client } from "../../client/client.ts";
import { HttpBackend } from "../../client/http/http-backend.ts";
import { loadClusterConfig } from "../../client/kubeconfig/kubeconfig.ts";
import { startSimulatedControllers } from "../simulated-controllers/run.ts";
import { startSimulatedNode } from "../simulated-node/run.ts";
import type { Binaries } from "./binaries.ts";
import { ControlPlane, type ControlPlaneOptions } from "./control-plane.ts";
import { type CrdSource, installCrds } from "./crds.ts";
import type { Role } from "./credentials.ts";
import { FILES } from "./flags.ts";
import { serveLateCrds } from "./late-crds.ts";

export type Controllers = "real" | "simulated" | "none";

interface LocalClusterOptions extends ControlPlaneOptions {
  readonly crds: readonly CrdSource[];
  readonly controllers: Controllers;
  readonly node: boolean;
}

/** What only the process that started a cluster can do. */
export interface LocalCluster {
  readonly folder: string;
  readonly kubeconfig: string;
  stopApiServer(): Promise<void>;
  startApiServer(): Promise<void>;
  stop(): Promise<void>;
}

const backgroundClock: Clock = {
  ...systemClock,
  after(delayMs, callback): () => void {
    const timer = setTimeout(callback, delayMs).unref();
    return () => clearTimeout(timer);
  },
};

/** Starts the control plane and what serves it from this process, none of which keeps the process alive. */
export async function startLocalCluster(binaries: Binaries, options: LocalClusterOptions): Promise<LocalCluster> {
  const plane = await ControlPlane.start(binaries, options);
  const { signal, abort } = abortScope();
  const stop = async (): Promise<void> => {
    abort();
    await plane.stop();
  };
  let simulation: AbortScope | undefined;
  const startControllers = async (): Promise<void> => {
    if (options.controllers === "real") await plane.startControllers();
    if (options.controllers !== "simulated") return;
    const authority = await readFile(join(plane.folder, FILES.certificate), "utf8");
    simulation = abortScope(signal);
    const backend = connect(plane, "simulated", simulation.signal);
    await keepingAlive(startSimulatedControllers(backend, backgroundClock, authority, simulation.signal));
  };
  try {
    const backend = connect(plane, "node", signal);
    await keepingAlive(
      Promise.all([
        installCrds(new Client(backend), options.crds),
        serveLateCrds(plane, signal),
        options.node && startSimulatedNode(backend, signal),
      ]),
    );
    // After the CRDs, so that the garbage collector knows them from its start.
    await startControllers();
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    folder: plane.folder,
    kubeconfig: plane.kubeconfig("admin"),
    stopApiServer(): Promise<void> {
      simulation?.abort();
      return plane.stopApiServer();
    },
    async startApiServer(): Promise<void> {
      if (plane.hasApiServer) return;
      await plane.startApiServer();
      await startControllers();
    },
    stop,
  };
}

function connect(plane: ControlPlane, role: Role, signal: AbortSignal): HttpBackend {
  const config = loadClusterConfig({ kubeconfig: plane.kubeconfig(role) });
  const backend = new HttpBackend(config, { background: true, clock: backgroundClock });
  void whenAborted(signal).then(() => backend.close());
  return backend;
}

/** The process would otherwise end while it waits for nothing but background requests. */
function keepingAlive<T>(work: Promise<T>): Promise<T> {
  const timer = setInterval(() => {}, 60_000);
  return work.finally(() => clearInterval(timer));
}
