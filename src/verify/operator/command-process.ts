// One process of an operator that verify knows only by its command.
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { UsageError } from "../../base/errors.ts";
import type { Kind } from "../../object/kind.ts";
import { freePort } from "../../testing/control-plane/ports.ts";
import { hasExited, spawnTethered } from "../../testing/control-plane/tether.ts";
import { matches } from "../../testing/fault-proxy/requests.ts";
import { environmentFor } from "./command-environment.ts";
import { commandLineOf } from "./command-line.ts";
import type { OperatorProcess, Place } from "./facts.ts";

export interface CommandSetting {
  readonly command: string;
  readonly args: readonly string[];
  readonly env: NodeJS.ProcessEnv | undefined;
  readonly token: string;
  readonly folder: string;
  /** It has started once it lists or watches one of these. */
  readonly kinds: readonly Kind[];
}

/** `go run` and `make run` may have to compile first. */
const FIRST_REQUEST_MS = 120_000;
const FIRST_WATCH_MS = 15_000;
/** client-go looks at its caches every 100 ms. */
const SETTLING_MS = 150;
/** An informer asks again within this time, and a look for an optional kind does not. */
const SECOND_REFUSAL_MS = 2500;
const DYING_MS = 5000;
const TAIL_LINES = 12;
const LONGEST_LINE = 500;

/** As klog, zap, slog, logrus and Python write one. */
const ERROR_LINE = /^[EF]\d{4} |\b(ERROR|FATAL)\b|\blevel"?[=:] ?"?(error|fatal)/;
const MISSING_CRD = "if kind is a CRD, it should be installed";
const METRICS_PORT = /Serving metrics server.*bindAddress"?[=:] ?"[^"]*:(\d+)".*secure"?[=:] ?false/;
const QUEUE_METRIC = /^(workqueue_depth|controller_runtime_active_workers)\{/m;
const ADVICE: readonly (readonly [sign: RegExp, words: string])[] = [
  [
    /unable to load in-cluster configuration/,
    "It must be able to run outside a pod, from $KUBECONFIG or {kubeconfig}.",
  ],
  [/unable to find leader election namespace/, "Turn leader election off, or give it {namespace}."],
  [/address already in use/i, "Write {port} in place of a fixed port."],
  [/serving-certs\/tls\.crt/, "Turn its webhook server off. Webhooks are not called."],
];

export async function startCommand(setting: CommandSetting, place: Place): Promise<OperatorProcess> {
  const line = commandLineOf(setting.command, setting.args);
  const ports = await Promise.all(Array.from({ length: line.ports }, freePort));
  const env = await environmentFor(place, setting.folder, setting.token, setting.env);
  for (const [index, port] of ports.entries()) env[`TRIMTAB_PORT_${index + 1}`] = String(port);
  const child = spawnTethered("/bin/sh", ["-c", line.script], { env, stdio: ["ignore", "pipe", "pipe"] });

  const tail: string[] = [];
  let missingCrd: string | undefined;
  const onLine = (text: string): void => {
    const short = text.slice(0, LONGEST_LINE);
    if (tail.push(short) > TAIL_LINES) tail.shift();
    if (text.includes(MISSING_CRD)) missingCrd ??= short;
    const port = METRICS_PORT.exec(short)?.[1];
    if (port) ports.unshift(Number(port));
    place.onLine(text, ERROR_LINE.test(short) ? short : undefined);
  };
  const outputs = [child.stdout, child.stderr] as Readable[];
  // The pipes close once every process that the command started has gone.
  const closed = Promise.all(outputs.map((input) => once(createInterface(input).on("line", onLine), "close")));
  const hasGone = (): Promise<boolean> =>
    Promise.race([closed.then(() => true), sleep(DYING_MS, false, { ref: false })]);
  const exited = once(child, "exit").then(hasGone);
  const kill = async (): Promise<void> => {
    // The whole group at once, so that no subprocess writes after the crash.
    if (!hasExited(child)) process.kill(-(child.pid as number), "SIGKILL");
    if (await exited) return;
    for (const output of outputs) output.destroy();
    throw new Error(
      "A process of the command has left its process group, and verify cannot stop it. Stop it yourself, and give a command that stays in the foreground.",
    );
  };

  const obstacle = await obstacleToStart(setting, place, () => {
    if (hasExited(child)) return `It exited with ${child.exitCode ?? child.signalCode}.`;
    return missingCrd && `It watches a kind that the cluster does not serve. Give its CRD with --crds.\n${missingCrd}`;
  });
  if (obstacle) {
    await kill();
    const log = missingCrd ? [] : tail.map((text) => `  ${text}`);
    const advice = ADVICE.filter(([sign]) => tail.some((text) => sign.test(text))).map(([, words]) => words);
    throw new UsageError([`The operator did not start. ${obstacle}`, ...log, ...advice].join("\n"));
  }
  return { exited: exited.then(() => tail.join("\n")), metrics: await metricsAmong(ports), kill };
}

/** Waits until the operator follows its resources and has filled its caches, or until it is clear why it will not. */
async function obstacleToStart(
  { kinds }: CommandSetting,
  { proxy, refusedLists }: Place,
  ownObstacle: () => string | undefined,
): Promise<string | undefined> {
  const now = (): number => performance.timeOrigin + performance.now();
  const began = now();
  let refusedAt: number | undefined;
  for (; ; await sleep(20)) {
    const obstacle = ownObstacle() ?? [...refusedLists.values()].find((reasons) => reasons.length > 1)?.[0];
    if (obstacle) return obstacle;
    const requests = proxy.requests.filter(({ startedAt }) => startedAt >= began);
    const reads = requests.filter(({ verb }) => verb === "list" || verb === "watch");
    const first = requests[0]?.startedAt;
    const isLate = now() > (first ? first + FIRST_WATCH_MS : began + FIRST_REQUEST_MS);
    if (refusedLists.size > 0) refusedAt ??= now();
    if (reads.some((request) => request.code === 200 && kinds.some((kind) => matches({ kind }, request)))) {
      // One that polls never falls silent, so only what it asks for the first time counts.
      const firsts = new Map(requests.toReversed().map(({ verb, path, startedAt }) => [`${verb} ${path}`, startedAt]));
      const settledAt = Math.max(...firsts.values()) + SETTLING_MS;
      if (isLate || now() > Math.max(settledAt, (refusedAt ?? 0) + SECOND_REFUSAL_MS)) return undefined;
    } else if (isLate && first) {
      const names = [...new Set(kinds.map(({ kind }) => kind))].join(" or ");
      return `It reached the cluster, but did not list or watch any ${names} within ${FIRST_WATCH_MS / 1000} s.`;
    } else if (isLate) {
      return `It sent no request within ${FIRST_REQUEST_MS / 1000} s. Build it beforehand, and make it read $KUBECONFIG or {kubeconfig}.`;
    }
  }
}

async function metricsAmong(ports: readonly number[]): Promise<OperatorProcess["metrics"]> {
  for (const port of new Set(ports)) {
    const read = async (signal?: AbortSignal): Promise<string> =>
      (await fetch(`http://127.0.0.1:${port}/metrics`, { signal })).text();
    if (QUEUE_METRIC.test(await read(AbortSignal.timeout(2000)).catch(() => ""))) return read;
  }
  return undefined;
}
