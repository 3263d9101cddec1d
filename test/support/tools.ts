import { existsSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { installOnce } from "../../src/testing/control-plane/binaries.ts";
import { run } from "../../src/testing/control-plane/run.ts";
import { skipOutsideCi } from "./skip.ts";

const TOOLS = {
  kustomize: { installer: "micromamba", from: "kustomize=5.8.1", path: "bin/kustomize" },
  helm: { installer: "micromamba", from: "kubernetes-helm=4.2.0", path: "bin/helm" },
  crane: { installer: "micromamba", from: "crane=0.21.6", path: "bin/crane" },
  actionlint: { installer: "micromamba", from: "actionlint=1.7.12", path: "bin/actionlint" },
  // conda-forge's Prometheus comes without promtool.
  prometheus: { installer: "apt-get", from: "prometheus", path: "usr/bin/prometheus" },
  promtool: { installer: "apt-get", from: "prometheus", path: "usr/bin/promtool" },
} as const;

type Tool = keyof typeof TOOLS;

const INSTALLERS = {
  async micromamba(from: string, folder: string) {
    const places = ["--root-prefix", `${folder}-packages`, "--prefix", folder];
    await run("micromamba", ["create", "--yes", "--override-channels", "-c", "conda-forge", ...places, from]);
  },
  /** Unpacked with package lists of its own, which needs no root and starts no service. */
  async "apt-get"(from: string, folder: string) {
    const scratch = `${folder}-packages`;
    await mkdir(join(scratch, "partial"), { recursive: true });
    const apt = 'apt-get -qq -o "Dir::State::Lists=$1" -o "Dir::Cache=$1"';
    const script = `cd "$1" && ${apt} update && ${apt} download "$2" && dpkg-deb -x ./*.deb "$3"`;
    await run("sh", ["-c", script, "sh", scratch, from, folder]);
    await rm(scratch, { recursive: true });
  },
};

function homeOf(name: Tool) {
  const folder = `${TOOLS[name].from.replace("=", "-")}-${process.platform}-${process.arch}`;
  return resolve(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "trimtab", folder);
}

function isOnPath(program: string) {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, program)));
}

/** For `test.skipIf`: true, with a warning, if a program is not cached and cannot be installed. In CI it throws. */
export function lacksTools(...names: Tool[]): boolean {
  const lacking = names.find((name) => !existsSync(homeOf(name)) && !isOnPath(TOOLS[name].installer));
  if (!lacking) return false;
  return skipOutsideCi(`the tests that run ${lacking} need ${TOOLS[lacking].installer} on PATH, to install it.`);
}

/** The path of a program from conda-forge or Debian, which is installed once for each user. */
export async function tool(name: Tool): Promise<string> {
  const { installer, from, path } = TOOLS[name];
  await installOnce(homeOf(name), (folder) => INSTALLERS[installer](from, folder));
  return join(homeOf(name), path);
}
