// Debian's and conda-forge's packages, unpacked in the user's cache. Nothing is installed on the machine.
import { hash } from "node:crypto";
import { mkdir, readdir } from "node:fs/promises";
import { machine } from "node:os";
import { delimiter, join } from "node:path";
import { installOnce } from "../../src/testing/control-plane/binaries.ts";
import { run } from "../../src/testing/control-plane/run.ts";
import { CACHE } from "./paths.ts";

/** The folder that `fill` makes, once for each `recipe`. `fill` may leave scratch files beside it. It is then moved to `home`. */
export async function cached(
  name: string,
  recipe: unknown,
  fill: (folder: string, home: string) => Promise<void>,
): Promise<string> {
  const home = join(CACHE, `${name}-${hash("sha256", JSON.stringify(recipe)).slice(0, 12)}`);
  await installOnce(home, async (folder) => {
    await mkdir(folder);
    await fill(folder, home);
  });
  return home;
}

/** A folder that holds the files of exactly these packages. */
export function debianPackages(names: readonly string[]): Promise<string> {
  return cached("debian", names, async (folder) => {
    console.log(`Fetching from Debian, once: ${names.join(" ")}`);
    const [lists, debs] = [`${folder}-lists`, `${folder}-debs`];
    await Promise.all([mkdir(join(lists, "partial"), { recursive: true }), mkdir(debs)]);
    const apt = ["apt-get", "-qq", "-o", `Dir::State::Lists=${lists}`, "-o", `Dir::Cache=${lists}`];
    await run("env", [...apt, "update", "--error-on=any"]);
    await run("env", ["--chdir", debs, ...apt, "download", ...names]);
    for (const deb of await readdir(debs)) await run("dpkg-deb", ["--extract", join(debs, deb), folder]);
  });
}

/** The environment in which programs from such a folder find each other and their libraries. */
export function debianEnvironment(folder: string): { PATH: string; LD_LIBRARY_PATH: string; XTABLES_LIBDIR: string } {
  const libraries = join(folder, "usr/lib", `${machine()}-linux-gnu`);
  const system = ["/usr/sbin", "/usr/bin", "/sbin", "/bin"];
  return {
    PATH: [...system.map((path) => join(folder, path)), ...system].join(delimiter),
    LD_LIBRARY_PATH: [libraries, join(folder, "lib", `${machine()}-linux-gnu`)].join(delimiter),
    XTABLES_LIBDIR: join(libraries, "xtables"),
  };
}

/** Installs into `prefix`. Packages have their prefix written into them, so `runsAt` says where they will be. */
export async function condaInstall(prefix: string, packages: readonly string[], runsAt = prefix): Promise<void> {
  console.log(`Fetching from conda-forge, once: ${packages.join(" ")}`);
  const places = ["--root-prefix", join(CACHE, "conda"), "--prefix", prefix, "--relocate-prefix", runsAt];
  // A hard link changes the ctime of a file that another install shares, and tar fails if it is packing that one.
  const options = ["--yes", "--always-copy", "--override-channels", "-c", "conda-forge"];
  await run("micromamba", ["create", ...options, ...places, ...packages]);
}
