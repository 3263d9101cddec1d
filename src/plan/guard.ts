// Keeps the author's code from reaching anything outside this process while it is planned.
//
// It replaces the few functions of Node that every connection, lookup and subprocess passes through, so it also covers
// fetch, HTTP/2 and any driver. It is a guard against accidents, and no sandbox: code that means to can get round it,
// and files are not guarded.
import childProcess from "node:child_process";
import dgram from "node:dgram";
import dns from "node:dns";
import { syncBuiltinESMExports } from "node:module";
import net from "node:net";
import { basename } from "node:path";
import workerThreads from "node:worker_threads";
import type { ClusterConfig } from "../client/kubeconfig/cluster-config.ts";
import { refuseOutside } from "./trail.ts";

type Refusal = (this: never, ...args: never[]) => unknown;

const LOOKUP = /^(lookup|resolve|reverse)/;

/** True only during a synchronous call, so it cannot leak into the author's code. */
let isPermitted = false;

function permitted<T>(open: () => T): T {
  isPermitted = true;
  try {
    return open();
  } finally {
    isPermitted = false;
  }
}

/** The same cluster, whose connections and credential plugin the guard lets through. Any other client is refused. */
export function pastGuard(config: ClusterConfig): ClusterConfig {
  const { credentials } = config;
  return {
    ...config,
    dial: (options) => permitted(() => net.connect(options)),
    credentials: credentials && ((signal): ReturnType<typeof credentials> => permitted(() => credentials(signal))),
  };
}

/** For the rest of this process's life. */
export function installGuard(): void {
  guardSockets();
  guardLookups();
  guardPrograms();
  syncBuiltinESMExports();
}

function guard(owner: object, name: string, refusal: Refusal, isHarmless?: (first: unknown) => boolean): void {
  const real = Reflect.get(owner, name) as (...args: unknown[]) => unknown;
  function guarded(this: unknown, ...args: unknown[]): unknown {
    return Reflect.apply(isPermitted || isHarmless?.(args[0]) ? real : refusal, this, args);
  }
  // `promisify` finds the shape of a function's result in its symbols.
  for (const key of Object.getOwnPropertySymbols(real)) Reflect.set(guarded, key, Reflect.get(real, key));
  Reflect.set(owner, name, guarded);
}

/** Fails as the network would: later, through the callback. */
function callBack(args: readonly unknown[], error: Error): void {
  const callback = args.at(-1);
  if (typeof callback === "function") process.nextTick(callback, error);
}

function guardSockets(): void {
  guard(net.Socket.prototype, "connect", function (this: net.Socket, ...args: unknown[]): net.Socket {
    const error = refuseOutside(`connect to ${addressIn(args.flat())}`);
    // Until the error arrives, writes are held back as they are during a real attempt.
    Reflect.set(this, "connecting", true);
    setImmediate(() => this.destroy(error));
    return this;
  });
  for (const name of ["send", "connect"])
    guard(dgram.Socket.prototype, name, (...args: unknown[]) => callBack(args, refuseOutside("send a UDP datagram")));
}

function addressIn([first, second]: readonly unknown[]): string {
  if (typeof first !== "object") return typeof second === "string" ? `${second}:${first}` : String(first);
  const { path, host, port } = first as { path?: string; host?: string; port?: number };
  return path || `${host ?? "localhost"}:${port}`;
}

function guardLookups(): void {
  // To listen on an address is to look it up first.
  const isLocal = (name: unknown): boolean => name === "localhost" || net.isIP(String(name)) > 0;
  const refusal = (name: unknown): Error => refuseOutside(`look up ${name} in DNS`);
  const styles: [object[], Refusal][] = [
    [[dns, dns.Resolver.prototype], (...args: unknown[]): void => callBack(args, refusal(args[0]))],
    [[dns.promises, dns.promises.Resolver.prototype], (name: unknown): Promise<never> => Promise.reject(refusal(name))],
  ];
  for (const [owners, refuse] of styles) {
    for (const owner of owners) {
      for (const name of Object.getOwnPropertyNames(owner).filter((each) => LOOKUP.test(each)))
        guard(owner, name, refuse, name === "lookup" ? isLocal : undefined);
    }
  }
}

function guardPrograms(): void {
  const refuse = (what: string): never => {
    throw refuseOutside(what);
  };
  // The arguments may be secret.
  const run = (command: unknown): never => refuse(`run the program ${basename(String(command).split(/\s/)[0] ?? "")}`);
  guard(childProcess.ChildProcess.prototype, "spawn", ({ file }: { file: string }) => run(file));
  for (const name of ["spawnSync", "execSync", "execFileSync"]) guard(childProcess, name, run);
  if ("execve" in process) guard(process, "execve", run);
  // Neither a thread nor native code would pass through the functions that are replaced here.
  guard(process, "dlopen", (_module: unknown, file: string) => refuse(`load the native module ${basename(file)}`));
  const Worker = new Proxy(workerThreads.Worker, { construct: () => refuse("start a worker thread") });
  Reflect.set(workerThreads, "Worker", Worker);
}
