// `make e2e`. Whatever this process starts is tied to it, so no way of ending it needs a handler.
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "../../src/base/errors.ts";
import { run } from "../../src/testing/control-plane/run.ts";
import { spawnTethered, tetheredFolder } from "../../src/testing/control-plane/tether.ts";
import type { ClusterHandle } from "../../src/testing.ts";
import { saveEvidence } from "./evidence.ts";
import { whyNoImages, whyNoNode } from "./host.ts";
import { buildImage } from "./images.ts";
import { needsOf, VITEST } from "./needs.ts";
import { startNode, stopKeptNode } from "./node/node.ts";
import { allOperators, deploy, operatorImages } from "./operators.ts";
import { ROOT } from "./paths.ts";
import { type Kubectl, kindCluster, type Target } from "./target.ts";
import { installTools } from "./tools.ts";

const { values: options } = parseArgs({
  options: {
    only: { type: "string" },
    bench: { type: "string" },
    test: { type: "string" },
    kind: { type: "string" },
    keep: { type: "boolean", default: false },
    "images-only": { type: "boolean" },
    down: { type: "boolean" },
  },
});

async function main(): Promise<void> {
  if (options.down) return stopKeptNode();
  const files = options.bench ? [join(ROOT, options.bench)] : testFiles(options.only);
  const lacks = options.kind ? whyNoImages() : whyNoNode();
  if (lacks.length > 0) return announceSkip(files, lacks);
  const scratch = await tetheredFolder();
  try {
    await test(files, scratch.path);
  } finally {
    await scratch.remove();
  }
}

async function test(files: readonly string[], scratch: string): Promise<void> {
  step("Building the images");
  const [tools, needs] = await Promise.all([installTools(), needsOf(files, scratch)]);
  const names = options.only || options.bench ? Object.keys(needs.operators) : allOperators();
  // First, because it rewrites the bundles that some of the other images copy.
  const operators = await operatorImages(names, scratch);
  const images = await Promise.all(
    Object.entries(needs.images).map(([name, recipe]) => buildImage(name, recipe, scratch)),
  );
  if (options["images-only"]) return;

  step(options.kind ? `Using the kind cluster ${options.kind}` : "Starting the node");
  const target = await (options.kind ? kindCluster(options.kind, scratch) : startNode(tools, options.keep, scratch));
  const program = join(tools.kubernetes, "kubectl");
  const kubectl: Kubectl = (args, input) =>
    run(...target.within(program, `--kubeconfig=${target.kubeconfig}`, `--cache-dir=${scratch}`, ...args), { input });
  try {
    await target.ready(kubectl);
    step("Loading the images");
    for (const image of [...images, ...operators.map(({ image }) => image)]) await target.load(image);
    if (names.length > 0) step(`Deploying ${names.join(", ")}`);
    await Promise.all(
      operators.map(({ name, image }) => deploy(kubectl, name, image.reference, needs.operators[name] ?? {})),
    );
    step("Testing");
    const { kubeconfig } = target;
    const handle = { kubeconfig, kubectl: program, folder: scratch, existing: true, audit: false, node: false };
    await vitest(target, files, handle);
  } catch (error) {
    console.error(`Logs and events are in ${await saveEvidence(target, kubectl)}`);
    throw error;
  } finally {
    if (options.keep)
      step(`The cluster stays up: ${target.within(program).flat().join(" ")} --kubeconfig=${target.kubeconfig}`);
    else await target.stop();
  }
  step("Passed");
}

async function vitest(target: Target, files: readonly string[], handle: ClusterHandle): Promise<void> {
  const filter = options.test ? [`--testNamePattern=${options.test}`] : [];
  const child = spawnTethered(...target.within(...VITEST, "run", ...files, ...filter), {
    env: { ...process.env, TRIMTAB_E2E_CLUSTER: JSON.stringify(handle) },
    stdio: ["ignore", "inherit", "inherit"],
  });
  const [code] = await once(child, "exit");
  if (code !== 0) throw new Error("The tests failed.");
}

/** The part `redis` is e2e/redis.test.ts and every e2e/redis-*.test.ts. */
function testFiles(only: string | undefined): string[] {
  const all = readdirSync(join(ROOT, "e2e")).filter((name) => name.endsWith(".test.ts"));
  const chosen = only?.split(",").flatMap((part) => {
    const files = all.filter((name) => name === `${part}.test.ts` || name.startsWith(`${part}-`));
    if (files.length > 0) return files;
    throw new Error(`There is no part "${part}". There are: ${all.join(", ").replaceAll(".test.ts", "")}.`);
  });
  return (chosen ?? all).map((name) => join(ROOT, "e2e", name));
}

function announceSkip(files: readonly string[], lacks: readonly string[]): void {
  const bar = "!".repeat(80);
  const list = (items: readonly string[]): string[] => items.map((item) => `  - ${item.replace(`${ROOT}/`, "")}`);
  const lines = ["SKIPPED: no test ran on a real node.", ...list(files), "Why:", ...list(lacks)];
  console.error([bar, ...lines, "See docs/contributing/real-node.md.", bar].join("\n"));
}

function step(text: string): void {
  console.log(`[${process.uptime().toFixed(0).padStart(3)}s] ${text}`);
}

await main().catch((error) => {
  console.error(messageOf(error));
  process.exit(1);
});
