// Who takes part, and how each is installed and started.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { parse } from "yaml";
import { cached } from "../../e2e/harness/packages.ts";
import { ROOT } from "../../e2e/harness/paths.ts";
import { run } from "../../src/testing/control-plane/run.ts";
import { conda, go } from "./tools.ts";
import { CONCURRENCY } from "./workload.ts";

const PEERS = join(import.meta.dirname, "peers");
const OPERATOR = join(ROOT, "operators/application");
const WORKERS = `--max-concurrent-reconciles=${CONCURRENCY}`;

export interface Program {
  readonly version: string;
  readonly command: readonly [string, ...string[]];
  readonly env?: Readonly<Record<string, string>>;
  /** What it logs once its caches are full. One without this is only asked to converge, and serves no metrics. */
  readonly readyLine?: string;
}

interface Contender {
  readonly title: string;
  /** The goals are about it, so it runs in every round. The others run in the last. */
  readonly isJudged?: boolean;
  readonly largestSize?: number;
  /** `nodeFlags` are for Trimtab. */
  install(nodeFlags: readonly string[]): Promise<Program>;
}

const contenders = {
  "trimtab-node24": {
    title: "Trimtab, Node 24",
    isJudged: true,
    install: async (flags) => trimtab(await condaNode(24), flags),
  },
  "trimtab-node20": {
    title: "Trimtab, Node 20",
    largestSize: 1000,
    install: async (flags) => trimtab(await condaNode(20), flags),
  },
  trimtab: { title: "Trimtab", isJudged: true, install: (flags) => trimtab(process.execPath, flags) },
  "go-book": { title: "Go, by the book", isJudged: true, install: () => controllerRuntime([]) },
  "go-tuned": { title: "Go, tuned", install: () => controllerRuntime(["-tuned"]) },
  kopf: { title: "kopf", largestSize: 1000, install: kopf },
  floor: { title: "Floor", largestSize: 1000, install: floor },
} satisfies Record<string, Contender>;

export type ContenderName = keyof typeof contenders;
export const CONTENDERS: Record<ContenderName, Contender> = contenders;

export function isTrimtab(name: ContenderName): boolean {
  return name.startsWith("trimtab");
}

function condaNode(major: number): Promise<string> {
  return conda(`nodejs=${major}`, "node");
}

/** The bundle, with the Node flags and the environment that its image and its Deployment give it. */
async function trimtab(node: string, nodeFlags: readonly string[]): Promise<Program> {
  const [container] = parse(await readFile(join(OPERATOR, "config/manager/manager.yaml"), "utf8")).spec.template.spec
    .containers as [{ command?: string[]; env?: { name: string; value?: string }[] }];
  const dockerfile = await readFile(join(OPERATOR, "Dockerfile"), "utf8");
  const entrypoint = dockerfile.match(/^ENTRYPOINT (.*)$/m)?.[1] ?? "";
  const shipped = (container.command ?? (JSON.parse(entrypoint) as string[])).filter((word) => word.startsWith("--"));
  const bundle = join(OPERATOR, "dist/operator.mjs");
  return {
    version: `Node ${(await run(node, ["--print", "process.versions.node"])).trim()}`,
    command: [node, ...shipped, ...nodeFlags, bundle, WORKERS, "--health-probe-bind-address=0"],
    env: Object.fromEntries([
      ...[...dockerfile.matchAll(/^ENV (\w+)=(\S+)$/gm)].map(([, name, value]) => [name, value]),
      ...(container.env?.flatMap(({ name, value }) => (value ? [[name, value]] : [])) ?? []),
    ]),
    readyLine: '"Started"',
  };
}

async function controllerRuntime(flags: readonly string[]): Promise<Program> {
  const source = join(PEERS, "controller-runtime");
  const files = await Promise.all((await readdir(source)).map((file) => readFile(join(source, file), "utf8")));
  const toolchain = (await go(source, "env", "GOVERSION")).trim();
  const built = await cached("controller-runtime", [toolchain, files], async (folder) => {
    console.log("Building the controller-runtime peer, once.");
    await go(source, "build", "-buildvcs=false", "-o", join(folder, "manager"));
  });
  const library = (await readFile(join(source, "go.mod"), "utf8")).match(/controller-runtime v\S+/)?.[0];
  return {
    version: `${library}, ${toolchain}`,
    command: [join(built, "manager"), WORKERS, ...flags],
    readyLine: '"Starting workers"',
  };
}

async function kopf(): Promise<Program> {
  const python = await conda("python=3.13", "python");
  const requirements = join(PEERS, "kopf/requirements.txt");
  const pins = await readFile(requirements, "utf8");
  const packages = await cached("kopf", [python, pins], async (folder) => {
    console.log("Fetching kopf from PyPI, once.");
    await run(python, ["-m", "pip", "install", "--target", folder, "--requirement", requirements]);
  });
  const options = ["--standalone", "--all-namespaces", "--quiet"];
  return {
    version: `${pins.match(/kopf==\S+/)?.[0].replace("==", " ")}, ${(await run(python, ["--version"])).trim()}`,
    command: [python, "-B", "-m", "kopf", "run", ...options, join(PEERS, "kopf/handlers.py")],
    env: { PYTHONPATH: packages, WORKERS: String(CONCURRENCY) },
  };
}

async function floor(): Promise<Program> {
  const outfile = join(ROOT, "bench/dist/floor.cjs");
  buildSync({ entryPoints: [join(PEERS, "floor.ts")], bundle: true, platform: "node", outfile });
  return { version: `Node ${process.versions.node}`, command: [process.execPath, outfile, String(CONCURRENCY)] };
}
