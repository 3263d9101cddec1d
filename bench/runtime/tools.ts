// The programs that the benchmark fetches or builds, once.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cached, condaInstall } from "../../e2e/harness/packages.ts";
import { ETCD_VERSION } from "../../src/testing/control-plane/releases.ts";
import { run } from "../../src/testing/control-plane/run.ts";

export async function conda(spec: string, program: string): Promise<string> {
  return join(await cached(program, spec, (folder) => condaInstall(join(folder, "env"), [spec])), "env/bin", program);
}

/** Runs a Go command in a folder. */
export async function go(folder: string, ...args: string[]): Promise<string> {
  const program = await run("go", ["version"]).then(
    () => "go",
    () => conda("go-nocgo=1.26", "go"),
  );
  return run(program, ["-C", folder, ...args], { env: { ...process.env, CGO_ENABLED: "0" } });
}

/** conda-forge's etcd is too old to let the API server answer a current list from its cache, as real clusters do. */
export async function currentEtcd(): Promise<string> {
  const module = "go.etcd.io/etcd/server/v3";
  const built = await cached("etcd", ETCD_VERSION, async (folder) => {
    console.log("Building etcd, once.");
    await writeFile(join(folder, "go.mod"), `module bench\nrequire ${module} v${ETCD_VERSION}\n`);
    await go(folder, "build", "-mod=mod", "-buildvcs=false", "-o", "etcd", module);
  });
  return join(built, "etcd");
}
