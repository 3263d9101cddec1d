// Container images without a builder or a registry: up to three tar files and a description of them.
import { createHash, hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { chmod, cp, mkdir, mkdtemp, readFile, symlink, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { build } from "esbuild";
import { run } from "../../src/testing/control-plane/run.ts";
import { cached, condaInstall, debianPackages } from "./packages.ts";
import { ROOT } from "./paths.ts";

/** Every image also holds busybox, glibc, and the users root, node (1000), nonroot (65532) and nobody. */
export interface ImageRecipe {
  /** conda-forge's packages, such as `redis-server=7.2`. They go under /usr/local, and on PATH. */
  readonly packages?: readonly string[];
  /** By path in the image: a file or folder, a file's text, or a program to bundle. Paths start at the repository's root. */
  readonly files?: Readonly<Record<string, string | { readonly text: string } | { readonly bundle: string }>>;
  readonly entrypoint?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** Root by default. */
  readonly user?: number;
}

/** An image in a file, which containerd can import. */
export interface Image {
  readonly reference: string;
  readonly archive: string;
}

/** The package for images that run JavaScript. Those that name it alone share one layer. */
export const NODE = "nodejs=24";
export const ARCHITECTURE = process.arch === "x64" ? "amd64" : process.arch;

const USERS = { root: 0, node: 1000, nonroot: 65532, nobody: 65534 };
const UNUSED = ["include", "conda-meta", "share/man", "share/doc", "lib/*.a"];
const LAYER = "layer.tar";

/** A name without a tag gets one from the content, so that a change rolls the pods. */
export async function buildImage(name: string, recipe: ImageRecipe, scratch: string): Promise<Image> {
  const { packages = [], files = {}, entrypoint, env, user = 0 } = recipe;
  const folder = await mkdtemp(join(scratch, "image-"));
  const layers = [await baseLayer()];
  if (packages.length > 0) layers.push(await packageLayer(packages));
  if (Object.keys(files).length > 0) layers.push(await fileLayer(files, folder));
  const digests = await Promise.all(layers.map((layer) => readFile(join(layer, "digest"), "utf8")));
  const variables = { PATH: "/usr/local/sbin:/usr/local/bin:/usr/bin:/bin", ...env };
  const config = JSON.stringify({
    os: "linux",
    architecture: ARCHITECTURE,
    rootfs: { type: "layers", diff_ids: digests.map((digest) => `sha256:${digest}`) },
    config: {
      User: String(user),
      Env: Object.entries(variables).map((pair) => pair.join("=")),
      ...(entrypoint ? { Entrypoint: entrypoint } : { Cmd: ["sh"] }),
    },
  });
  const reference = /:[^/]+$/.test(name) ? name : `${name}:${hash("sha256", config).slice(0, 12)}`;
  const manifest = [{ Config: "config.json", RepoTags: [reference], Layers: digests }];
  await writeFile(join(folder, "config.json"), config);
  await writeFile(join(folder, "manifest.json"), JSON.stringify(manifest));
  for (const [index, digest] of digests.entries()) await symlink(`${layers[index]}/${LAYER}`, join(folder, digest));
  const archive = `${folder}.tar`;
  await run("tar", ["-C", folder, "--dereference", "-cf", archive, "manifest.json", "config.json", ...digests]);
  return { reference, archive };
}

async function baseLayer(): Promise<string> {
  const debian = await debianPackages(["busybox-static", "libc6"]);
  const users = Object.entries(USERS);
  const etc = {
    passwd: users.map(([name, id]) => `${name}:x:${id}:${id}::/tmp:/bin/sh\n`).join(""),
    group: users.map(([name, id]) => `${name}:x:${id}:\n`).join(""),
    "nsswitch.conf": "hosts: files dns\n",
  };
  return cached("layer", [debian, etc], async (folder) => {
    const root = `${folder}-root`;
    await run("cp", ["--archive", debian, root]);
    for (const path of ["tmp", "run", "usr/bin"]) await mkdir(join(root, path), { recursive: true });
    await chmod(join(root, "tmp"), 0o1777);
    for (const [name, text] of Object.entries(etc)) await writeFile(join(root, "etc", name), text);
    const applets = (await run(join(root, "bin/busybox"), ["--list"])).trim().split("\n");
    for (const applet of applets) if (applet !== "busybox") await symlink("busybox", join(root, "bin", applet));
    await symlink("/bin/busybox", join(root, "usr/bin/env"));
    await pack(root, folder, ["usr/share", "gconv"]);
  });
}

function packageLayer(packages: readonly string[]): Promise<string> {
  return cached("layer", [packages, UNUSED], async (folder) => {
    const root = `${folder}-root`;
    await condaInstall(join(root, "usr/local"), packages, "/usr/local");
    await pack(
      root,
      folder,
      UNUSED.map((path) => `./usr/local/${path}`),
    );
  });
}

async function fileLayer(files: NonNullable<ImageRecipe["files"]>, folder: string): Promise<string> {
  const root = join(folder, "root");
  for (const [path, source] of Object.entries(files)) {
    await mkdir(dirname(join(root, path)), { recursive: true });
    if (typeof source === "string") await cp(resolve(ROOT, source), join(root, path), { recursive: true });
    else if ("bundle" in source) await bundle(source.bundle, join(root, path));
    else await writeFile(join(root, path), source.text, { mode: source.text.startsWith("#!") ? 0o755 : 0o644 });
  }
  await pack(root, folder, []);
  return folder;
}

async function bundle(entry: string, outfile: string): Promise<void> {
  const js = 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);';
  const settings = { bundle: true, platform: "node", format: "esm", banner: { js }, logLevel: "error" } as const;
  await build({ ...settings, absWorkingDir: ROOT, entryPoints: [resolve(ROOT, entry)], outfile });
}

/** The same files give the same bytes, whoever packs them and whenever. */
async function pack(root: string, folder: string, excluded: readonly string[]): Promise<void> {
  const alike = ["--sort=name", "--mtime=@1", "--owner=0", "--group=0", "--numeric-owner", "--mode=a+rX"];
  const exclusions = excluded.map((pattern) => `--exclude=${pattern}`);
  await run("tar", ["-C", root, ...alike, ...exclusions, "-cf", join(folder, LAYER), "."]);
  const digest = createHash("sha256");
  await pipeline(createReadStream(join(folder, LAYER)), digest);
  await writeFile(join(folder, "digest"), digest.digest("hex"));
}
