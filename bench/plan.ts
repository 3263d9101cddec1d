// How long a plan over many Applications takes, as a share of the time that the operator then takes to do that work.
// Both are the built operator, from the start of its process. Only etcd and the API server run, so the operator never
// waits for a pod, and reconciles each resource once.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { availableParallelism, loadavg } from "node:os";
import { fileURLToPath } from "node:url";
import { Application } from "../operators/application/src/application.ts";
import { Semaphore } from "../src/base/semaphore.ts";
import type { Summary } from "../src/plan/report/verdict.ts";
import { startCluster } from "../src/testing.ts";
import { applicationAt, CONCURRENCY, nameAt } from "./runtime/workload.ts";

const RESOURCES = Number(process.argv[2] ?? 1000);
const GOAL = 1;

const program = fileURLToPath(new URL("../operators/application/dist/operator.mjs", import.meta.url));
const cluster = await startCluster({ crds: [Application], controllers: false, context: false });
const { client } = cluster;
const kubeconfig = `--kubeconfig=${cluster.kubeconfig}`;

async function forEach(write: (index: number) => Promise<unknown>): Promise<void> {
  const turns = new Semaphore(CONCURRENCY);
  await Promise.all(Array.from({ length: RESOURCES }, (_, index) => turns.run(() => write(index))));
}

/** Throws unless the plan's summary has these counts. */
async function timePlan(expected: Partial<Summary>): Promise<number> {
  const started = performance.now();
  const output = await new Promise<string>((resolve, reject) => {
    const args = [program, "plan", kubeconfig, "--output=json"];
    execFile(process.execPath, args, { maxBuffer: 2 ** 30 }, (error, stdout) =>
      error && error.code !== 1 ? reject(error) : resolve(stdout),
    );
  });
  const elapsed = performance.now() - started;
  const { summary } = JSON.parse(output);
  if (Object.entries({ ...expected, partlyPlanned: 0 }).some(([name, count]) => summary[name] !== count))
    throw new Error(`The plan says ${JSON.stringify(summary)}.`);
  return elapsed;
}

async function timeConverging(): Promise<number> {
  const pending = new Set(Array.from({ length: RESOURCES }, (_, index) => nameAt(index)));
  const started = performance.now();
  const args = [program, kubeconfig, "--metrics-bind-address=0", "--health-probe-bind-address=0", "--log-level=error"];
  const operator = spawn(process.execPath, args, { stdio: "inherit" });
  try {
    while (pending.size > 0 && operator.exitCode === null) {
      for await (const { object } of await client.watch(Application)) {
        if (object.status?.observedGeneration === object.metadata.generation) pending.delete(object.metadata.name);
        if (pending.size === 0) return performance.now() - started;
      }
    }
    throw new Error("The operator has exited.");
  } finally {
    if (operator.kill()) await once(operator, "exit");
  }
}

async function compare(work: string, expected: Partial<Summary>): Promise<void> {
  const [planMs, convergeMs] = [await timePlan(expected), await timeConverging()];
  const ratio = planMs / convergeMs;
  const times = `${(planMs / 1000).toFixed(1)} s against ${(convergeMs / 1000).toFixed(1)} s`;
  console.log(`${work}: ${ratio.toFixed(2)} (${times}); the goal of ${GOAL} is ${ratio <= GOAL ? "met" : "MISSED"}`);
  if (ratio > GOAL) process.exitCode = 1;
}

try {
  console.log(`plan: ${RESOURCES} Applications, time to plan divided by time to converge`);
  console.log(`Node ${process.version}, ${availableParallelism()} cores, load ${loadavg()[0]?.toFixed(1)}`);
  await forEach((index) => client.create(Application, applicationAt(index)));
  await compare("Creating every child", { change: RESOURCES, podsRestart: 0 });
  await forEach((index) =>
    client.patch(Application, nameAt(index), { spec: { image: "registry.example.com/shop:2" } }),
  );
  await compare("Changing every image", { change: RESOURCES, podsRestart: RESOURCES * 2 });
} finally {
  await cluster.stop();
}
