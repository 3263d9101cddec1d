// The operators of this repository, installed as a user would install them: from config/default.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { parseAllDocuments } from "yaml";
import { buildFromDockerfile } from "./dockerfile.ts";
import { buildImage, type Image, NODE } from "./images.ts";
import type { OperatorNeed } from "./needs.ts";
import { ROOT } from "./paths.ts";
import type { Kubectl } from "./target.ts";

export function allOperators(): string[] {
  return readdirSync(join(ROOT, "operators")).filter((name) =>
    existsSync(join(ROOT, "operators", name, "package.json")),
  );
}

export function operatorImage(name: string, { dockerfile }: OperatorNeed, scratch: string): Promise<Image> {
  if (dockerfile && process.getuid?.() === 0)
    return buildFromDockerfile(`${name}-operator`, join(ROOT, "operators", name), scratch);
  if (dockerfile) console.error(`SKIPPED: only root can try the Dockerfile, so ${name}'s image is made without it.`);
  const files = { "/app": `operators/${name}/dist` };
  const recipe = { packages: [NODE], files, entrypoint: ["node", "/app/operator.mjs"], user: 65532 };
  return buildImage(`e2e/${name}-operator`, recipe, scratch);
}

/** Resolves when every replica is ready. */
export async function deploy(
  kubectl: Kubectl,
  name: string,
  image: string,
  { args = [] }: OperatorNeed,
): Promise<void> {
  const yaml = await kubectl(["kustomize", join(ROOT, "operators", name, "config/default")]);
  const items = parseAllDocuments(yaml).map((document) => document.toJSON());
  const { metadata, spec } = items.find(({ kind }) => kind === "Deployment");
  const [manager] = spec.template.spec.containers;
  Object.assign(manager, { image, imagePullPolicy: "Never", args: [...manager.args, ...args] });
  const list = JSON.stringify({ apiVersion: "v1", kind: "List", items });
  await kubectl(["apply", "--server-side", "--force-conflicts", "--filename=-"], list);
  await kubectl(["rollout", "status", `deployment/${metadata.name}`, "-n", metadata.namespace, "--timeout=2m"]);
}
