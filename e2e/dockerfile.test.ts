// The two ways to an image must agree. The other tests run the images of `trimtab image`.
import { hash } from "node:crypto";
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { run } from "../src/testing/control-plane/run.ts";
import { scratchFolder } from "../test/support/packed.ts";
import { crane, startRegistry } from "../test/support/registry.ts";
import { tool } from "../test/support/tools.ts";
import type { Image } from "./harness/images.ts";
import { serveBase, trimtabImage } from "./harness/operator-image.ts";
import { debianEnvironment, debianPackages } from "./harness/packages.ts";
import { ROOT } from "./harness/paths.ts";

const BUILDAH = "buildah libdevmapper1.02.1 libseccomp2 libgpgme11 libassuan0 libgpg-error0".split(" ");
// Buildah keeps state in these two whatever it is told.
const PRIVATELY = 'mount -t tmpfs tmpfs /var/lib && mount -t tmpfs tmpfs /run && exec "$@"';

// On import, as the harness loads each test file once while there is still a network.
const [debian] = await Promise.all([
  debianPackages(BUILDAH),
  debianPackages(["busybox-static", "libc6"]),
  tool("crane"),
]);
const scratch = scratchFolder();

async function buildWithBuildah(project: string, base: Image) {
  const [policy, archive] = [`${scratch}/policy.json`, `${scratch}/buildah.tar`];
  writeFileSync(policy, JSON.stringify({ default: [{ type: "insecureAcceptAnything" }] }));
  const buildah = (command: string, ...args: string[]) => {
    const storage = [`--root=${scratch}/root`, `--runroot=${scratch}/run`, "--storage-driver=overlay"];
    const line = ["buildah", ...storage, command, `--signature-policy=${policy}`, ...args];
    const env = { ...debianEnvironment(debian), HOME: scratch, TMPDIR: scratch };
    return run("unshare", ["--mount", "--net", "sh", "-c", PRIVATELY, "sh", ...line], { env });
  };
  const from = `--build-arg=BASE_IMAGE=docker-archive:${base.archive}`;
  await buildah("build", from, "--isolation=chroot", "--identity-label=false", "--tag=built", project);
  await buildah("push", "built", `docker-archive:${archive}`);
  return archive;
}

async function contentsOf(image: string, name: string) {
  const root = join(scratch, name);
  mkdirSync(root);
  await crane("export", image, `${root}.tar`);
  await run("tar", ["-C", root, "-xpf", `${root}.tar`, "app"]);
  const files = readdirSync(root, { recursive: true, encoding: "utf8" }).map((path) => {
    const stats = statSync(join(root, path));
    const content = stats.isFile() && hash("sha256", readFileSync(join(root, path)));
    return [path, { mode: stats.mode, uid: stats.uid, gid: stats.gid, content }];
  });
  return { config: JSON.parse(await crane("config", image)).config, files: Object.fromEntries(files) };
}

test.skipIf(process.getuid?.() !== 0)("the Dockerfile and `trimtab image` give Database the same image", async () => {
  // A copy, because other tests are running the bundles in its dist/.
  const project = join(scratch, "database");
  for (const path of ["src", "package.json", "Dockerfile", ".dockerignore"])
    cpSync(join(ROOT, "operators/database", path), join(project, path), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(project, "node_modules"));
  await using registry = await startRegistry();
  const base = await serveBase(registry, { env: { NODE_VERSION: "24" } }, scratch);

  const ours = await contentsOf(await trimtabImage(project, base, `--tag=${registry.host}/ours`, "--push"), "ours");
  const image = await crane("push", await buildWithBuildah(project, base), `${registry.host}/theirs`);
  expect(ours).toEqual(await contentsOf(image, "theirs"));
  expect(Object.keys(ours.files)).toEqual(
    expect.arrayContaining(["app/operator.mjs.map", "app/operator-plan.mjs", "app/database-backup.mjs"]),
  );
});
