// How close the built ops-checker comes to the time that its targets alone would take, from start to exit.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { availableParallelism, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const TARGETS = 1000;
const DELAY_MS = 100;
const CONCURRENCY = 50;
const ROUNDS = 5;
const GOAL = 1.5;
const IDEAL_MS = (TARGETS / CONCURRENCY) * DELAY_MS;

const program = fileURLToPath(new URL("../operators/opscheck/dist/ops-checker.mjs", import.meta.url));
let answered = 0;
const server = createServer((_request, response) => setTimeout(() => response.end(String(++answered)), DELAY_MS));
await once(server.listen(0, "127.0.0.1"), "listening");
const { port } = server.address() as AddressInfo;
const folder = await mkdtemp(join(tmpdir(), "ops-checker-bench-"));

/** Throws unless every check passed, and reached the server. */
async function timeOneRun(host: string): Promise<number> {
  const config = join(folder, "targets.json");
  const targetAt = (index: number): object => ({
    type: "http",
    name: `t${index}`,
    url: `http://${host}:${port}/${index}`,
  });
  await writeFile(config, JSON.stringify(Array.from({ length: TARGETS }, (_, index) => targetAt(index))));
  answered = 0;
  const started = performance.now();
  await promisify(execFile)(process.execPath, [program, "-config", config, "-concurrency", String(CONCURRENCY)]);
  if (answered !== TARGETS) throw new Error(`The server answered ${answered} requests, not ${TARGETS}.`);
  return performance.now() - started;
}

try {
  console.log(
    `ops-checker: ${TARGETS} targets of ${DELAY_MS} ms at concurrency ${CONCURRENCY}, ideally ${IDEAL_MS} ms`,
  );
  console.log(`Node ${process.version}, ${availableParallelism()} cores, load ${loadavg()[0]?.toFixed(1)}`);
  for (const host of ["127.0.0.1", "localhost"]) {
    const ratios: number[] = [];
    while (ratios.length < ROUNDS) ratios.push((await timeOneRun(host)) / IDEAL_MS);
    const median = ratios.sort((a, b) => a - b)[Math.floor(ROUNDS / 2)] as number;
    const all = ratios.map((ratio) => ratio.toFixed(2)).join(" ");
    console.log(
      `${host}: ${median.toFixed(2)} times the ideal (${all}); the goal of ${GOAL} is ${median < GOAL ? "met" : "MISSED"}`,
    );
    if (median >= GOAL) process.exitCode = 1;
  }
} finally {
  server.close();
  await rm(folder, { recursive: true });
}
