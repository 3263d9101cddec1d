// An operator's image as a user gets it: from the scaffold's Dockerfile, here by buildah and on a base made locally.
import { hash } from "node:crypto";
import { mkdtemp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { run } from "../../src/testing/control-plane/run.ts";
import { buildImage, type Image, NODE } from "./images.ts";
import { debianEnvironment, debianPackages } from "./packages.ts";
import { ROOT } from "./paths.ts";

const TEMPLATE = join(ROOT, "templates/project");
const BUILDAH = "buildah libdevmapper1.02.1 libseccomp2 libgpgme11 libassuan0 libgpg-error0".split(" ");
// Buildah keeps state in these two whatever it is told.
const PRIVATELY = 'mount -t tmpfs tmpfs /var/lib && mount -t tmpfs tmpfs /run && exec "$@"';

export async function buildFromDockerfile(name: string, project: string, scratch: string): Promise<Image> {
  const [debian, base, folder] = await Promise.all([
    debianPackages(BUILDAH),
    buildImage("e2e/node", { packages: [NODE] }, scratch),
    mkdtemp(join(scratch, "buildah-")),
  ]);
  const [policy, idFile, archive] = [`${folder}/policy.json`, `${folder}/id`, `${folder}.tar`];
  await writeFile(policy, JSON.stringify({ default: [{ type: "insecureAcceptAnything" }] }));
  const buildah = (command: string, ...args: string[]): Promise<string> => {
    const storage = [`--root=${folder}/root`, `--runroot=${folder}/run`, "--storage-driver=overlay"];
    const line = ["buildah", ...storage, command, `--signature-policy=${policy}`, ...args];
    const env = { ...debianEnvironment(debian), HOME: folder, TMPDIR: folder };
    return run("unshare", ["--mount", "--net", "sh", "-c", PRIVATELY, "sh", ...line], { env });
  };
  await buildah(
    "build",
    `--file=${TEMPLATE}/Dockerfile`,
    `--ignorefile=${TEMPLATE}/_.dockerignore`,
    `--build-arg=BASE_IMAGE=docker-archive:${base.archive}`,
    `--iidfile=${idFile}`,
    "--isolation=chroot",
    "--timestamp=1",
    project,
  );
  const id = await readFile(idFile, "utf8");
  const reference = `localhost/${name}:${hash("sha256", id).slice(0, 12)}`;
  await buildah("push", id, `docker-archive:${archive}:${reference}`);
  return { reference, archive };
}
