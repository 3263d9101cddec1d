import { UsageError } from "../../base/errors.ts";
import type { Timings } from "../../client/http/timings.ts";
import type { Operator } from "../../operator/define-operator.ts";
import { STARTED } from "../../operator/process.ts";
import type { Cluster } from "../cluster.ts";
import { freePort } from "../control-plane/ports.ts";
import { eventually } from "../eventually.ts";
import type { FaultProxy } from "../fault-proxy/fault-proxy.ts";
import { installOperator, throughProxy } from "./install.ts";
import { type Launched, launchBundle, launchHere } from "./launch.ts";
import { unregisterWebhooks, untilAdmissionIsCurrent } from "./webhooks.ts";

const REFUSED_BY_RBAC = /is forbidden: User "[^"]+" cannot /;

/** One line of an operator's log. */
export interface LogEntry {
  readonly level: string;
  readonly msg: string;
  readonly [field: string]: unknown;
}

/** What `runOperator` takes. */
export interface RunOperatorOptions<Deps = unknown> {
  /** Watches only these, under Roles instead of a ClusterRole. Tests that share a cluster each take their own. */
  readonly namespaces?: readonly string[];
  /** Serves admission, in `namespaces`, and conversion to the API server until it stops. Off by default. */
  readonly webhooks?: boolean;
  /** More flags. */
  readonly args?: readonly string[];
  /** Stands in for what `setup` returns; `setup` is then not run. */
  readonly deps?: Deps;
  /** Runs this built `operator.mjs` as a process of its own, instead of in this one. */
  readonly bundle?: string;
  /** More environment variables for the bundle. Without `bundle`, refused unless this process has the same values. */
  readonly env?: NodeJS.ProcessEnv;
  /** Sends the operator's requests through this proxy. */
  readonly proxy?: FaultProxy;
  /** Uses this kubeconfig, and installs neither CRDs nor RBAC. */
  readonly kubeconfig?: string;
  /** `false` returns at once, instead of when the caches have synced. */
  readonly wait?: boolean;
  /** Is given each line as it is logged. */
  readonly onLog?: (entry: LogEntry) => void;
  /** @internal Shortens the client's time limits, for an operator that runs in this process. */
  readonly timings?: Partial<Timings>;
}

/** An operator that a test has started. */
export interface RunningOperator extends AsyncDisposable {
  /** Every line so far, at level debug. */
  readonly logs: readonly LogEntry[];
  /** The exit code, or null after `kill`. */
  readonly exited: Promise<number | null>;
  /** Asks for `/metrics`, `/healthz` or `/readyz`. */
  fetch(path: "/metrics" | "/healthz" | "/readyz"): Promise<Response>;
  /** As SIGTERM. Throws if the generated RBAC ever refused the operator something, or if it exits with an error. */
  stop(): Promise<void>;
  /** As SIGKILL. */
  kill(): Promise<void>;
}

/** Installs an operator's CRDs and generated RBAC, and runs it as its own ServiceAccount. */
export async function runOperator<Deps>(
  cluster: Cluster,
  operator: Operator<Deps>,
  options: RunOperatorOptions<NoInfer<Deps>> = {},
): Promise<RunningOperator> {
  const { namespaces = [], bundle, proxy } = options;
  if (!bundle) assertEnvironmentHolds(options.env);
  const definition = operator["~definition"];
  const direct = options.kubeconfig ?? (await installOperator(cluster, definition, { namespaces }));
  const url = options.webhooks ? `https://127.0.0.1:${await freePort()}` : undefined;
  const args = [
    `--kubeconfig=${proxy ? await throughProxy(cluster, direct, proxy) : direct}`,
    ...namespaces.map((namespace) => `--namespace=${namespace}`),
    ...[
      "--metrics-bind-address=127.0.0.1:0",
      "--health-probe-bind-address=127.0.0.1:0",
      "--log-level=debug",
      "--log-format=json",
    ],
    `--enable-webhooks=${Boolean(url)}`,
    ...(url ? [`--webhook-url=${url}`] : []),
    ...(options.args ?? []),
  ];
  const logs: LogEntry[] = [];
  const onLine = (line: string): void => {
    const entry = entryOf(line);
    logs.push(entry);
    options.onLog?.(entry);
  };
  const { exited, signal } = bundle
    ? launchBundle(bundle, args, onLine, options.env)
    : launchHere(definition, args, onLine, { deps: options.deps, http: options.timings });
  const launched = {
    signal,
    // It fails only when the cluster has gone first, and the registration with it.
    exited: url ? exited.finally(() => unregisterWebhooks(cluster, definition, url).catch(() => {})) : exited,
  };
  const refusal = (): LogEntry | undefined =>
    options.kubeconfig ? undefined : logs.find(({ msg }) => REFUSED_BY_RBAC.test(msg));
  const running = handleOf(launched, logs, refusal);
  if (options.wait === false) return running;
  try {
    await untilStarted(launched, logs, refusal);
    if (url) await untilAdmissionIsCurrent(cluster, url);
    return running;
  } catch (error) {
    await running.kill();
    throw error;
  }
}

/** A variable that is dropped in silence may be the one that points the operator away from a real service. */
function assertEnvironmentHolds(env: NodeJS.ProcessEnv = {}): void {
  const name = Object.keys(env).find((key) => env[key] !== process.env[key]);
  if (name === undefined) return;
  throw new UsageError(
    `env.${name} would not reach the operator, which runs in this process. Give \`bundle\`, or set the variable here, as \`vi.stubEnv\` does.`,
  );
}

function handleOf(
  { exited, signal }: Launched,
  logs: readonly LogEntry[],
  refusal: () => LogEntry | undefined,
): RunningOperator {
  let hasExited = false;
  void exited.then(() => (hasExited = true));
  const stop = async (): Promise<void> => {
    const wasRunning = !hasExited;
    signal("SIGTERM");
    const code = await exited;
    const refused = refusal();
    if (refused) throw new Error(`The operator's RBAC lacks a rule. ${refused.msg}`);
    if (wasRunning && code) throw new Error(`The operator exited with ${code}.\n${tailOf(logs)}`);
  };
  return {
    logs,
    exited,
    stop,
    [Symbol.asyncDispose]: stop,
    async kill(): Promise<void> {
      signal("SIGKILL");
      await exited;
    },
    async fetch(path): Promise<Response> {
      const serving = `Serving ${path === "/metrics" ? "metrics" : "health"}`;
      const { url } = await eventually(() => logs.find(({ msg }) => msg === serving) ?? false);
      if (String(url).startsWith("https:"))
        throw new UsageError("`fetch` has no token for the metrics. Leave --metrics-secure out of `args`.");
      return fetch(`${url}${path}`);
    },
  };
}

async function untilStarted(
  { exited }: Launched,
  logs: readonly LogEntry[],
  refusal: () => LogEntry | undefined,
): Promise<void> {
  let hasExited = false;
  void exited.then(() => (hasExited = true));
  const hasStarted = (): boolean => logs.some(({ msg }) => msg === STARTED);
  await eventually(() => hasStarted() || hasExited || refusal() !== undefined, { timeout: 60_000, interval: 10 }).catch(
    () => {},
  );
  if (!hasStarted()) throw new Error(`The operator did not start.\n${tailOf(logs)}`);
}

function entryOf(line: string): LogEntry {
  try {
    const entry = JSON.parse(line);
    if (typeof entry.msg === "string") return entry;
  } catch {
    // Node's own messages, and the author's console.log, are plain text.
  }
  return { level: "error", msg: line };
}

function tailOf(logs: readonly LogEntry[]): string {
  return logs
    .slice(-15)
    .map(({ msg, error }) => `  ${error ?? msg}`)
    .join("\n");
}
