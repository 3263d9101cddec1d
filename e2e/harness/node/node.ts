// A single-node cluster in namespaces of its own, seen from outside.
import { spawn } from "node:child_process";
import { hash, randomBytes } from "node:crypto";
import { constants, existsSync } from "node:fs";
import { cp, type FileHandle, mkdir, open, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { run } from "../../../src/testing/control-plane/run.ts";
import { eventually } from "../../../src/testing/eventually.ts";
import { buildImage } from "../images.ts";
import { debianEnvironment } from "../packages.ts";
import { ROOT } from "../paths.ts";
import type { Target } from "../target.ts";
import type { Tools } from "../tools.ts";
import { configure } from "./configure.ts";
import * as settings from "./settings.ts";

const KEPT = join(tmpdir(), `trimtab-e2e-kept-${hash("sha256", ROOT).slice(0, 8)}`);
/** A named pipe in the node's folder, which guard.sh reads. A line ends the node, and so does losing every writer. */
const LEASH = "leash";

/** With `keep` the node outlives this process, and one that was kept earlier is used again. */
export async function startNode(tools: Tools, keep: boolean, scratch: string): Promise<Target> {
  const folder = keep ? KEPT : join(tmpdir(), `trimtab-e2e-${randomBytes(4).toString("hex")}`);
  const leash = (await takeLeash(folder)) ?? (await launch(folder, tools, keep));
  const pid = await eventually(async () => Number(await readFile(join(folder, "pid"), "utf8")) || false);
  const kubeconfig = join(folder, settings.KUBECONFIG);
  const ctr = (...args: string[]): Promise<string> =>
    run(join(tools.debian, "usr/bin/ctr"), ["-a", join(folder, settings.CONTAINERD_SOCKET), "-n", "k8s.io", ...args]);
  const node: Target = {
    kubeconfig,
    within: (...command) => ["nsenter", [`--net=/proc/${pid}/ns/net`, ...command]],
    async load({ archive }): Promise<void> {
      await until(folder, () => ctr("version"));
      await ctr("images", "import", archive);
    },
    async ready(kubectl): Promise<void> {
      const files = { "/pause": join(tools.debian, "usr/bin/catatonit") };
      await node.load(await buildImage(settings.PAUSE_IMAGE, { files, entrypoint: ["/pause", "-P"] }, scratch));
      await until(folder, () => kubectl(["get", "--raw=/readyz", `--server=https://${settings.API_SERVICE_IP}`]));
      await until(folder, () => kubectl(["wait", "--for=condition=Ready", `node/${settings.NODE_NAME}`]));
      await until(folder, () => kubectl(["get", "storageclass/standard", "serviceaccount/default"]));
    },
    async saveLogs(to): Promise<void> {
      const logs = (await readdir(join(folder, "log"))).filter((name) => name.endsWith(".log"));
      for (const name of logs) await cp(join(folder, "log", name), join(to, name));
    },
    stop: () => stop(folder, leash),
  };
  return node;
}

export async function stopKeptNode(): Promise<void> {
  const leash = await takeLeash(KEPT);
  await (leash ? stop(KEPT, leash) : rm(KEPT, { recursive: true, force: true }));
}

/** Opening a pipe this way fails unless something reads it. */
function takeLeash(folder: string): Promise<FileHandle | undefined> {
  return open(join(folder, LEASH), constants.O_WRONLY | constants.O_NONBLOCK).catch(() => undefined);
}

async function launch(folder: string, tools: Tools, keep: boolean): Promise<FileHandle> {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { mode: 0o700 });
  await configure(folder, tools);
  await run("mkfifo", [join(folder, LEASH)]);
  const leash = await open(join(folder, LEASH), "r+");
  // A guard that is a writer itself never loses the last one.
  const input = await open(join(folder, LEASH), keep ? "r+" : "r");
  const log = await open(join(folder, "log/node.log"), "a");
  const debian = debianEnvironment(tools.debian);
  const PATH = [join(folder, "bin"), tools.kubernetes, debian.PATH].join(delimiter);
  const here = (file: string): string => join(import.meta.dirname, file);
  const daemons = [process.execPath, "--import", import.meta.resolve("tsx"), here("daemons.ts")];
  const { NODE_NAME, NODE_IP, POD_RANGE, SERVICE_RANGE } = settings;
  spawn(here("guard.sh"), [folder, here("isolate.sh"), ...daemons], {
    env: { ...debian, PATH, HOME: folder, NODE_NAME, NODE_IP, POD_RANGE, SERVICE_RANGE },
    detached: true,
    stdio: [input.fd, log.fd, log.fd],
  }).unref();
  await Promise.all([input.close(), log.close()]);
  return leash;
}

async function stop(folder: string, leash: FileHandle): Promise<void> {
  await leash.write("\n");
  await leash.close();
  await eventually(() => !existsSync(folder), { timeout: "2m" });
}

/** Tries until it works, or until a part of the node has died. */
async function until(folder: string, attempt: () => Promise<unknown>): Promise<void> {
  const failure = join(folder, "failure");
  await eventually(() => existsSync(failure) || attempt(), { timeout: "2m", interval: 300 });
  if (existsSync(failure)) throw new Error(await readFile(failure, "utf8"));
}
