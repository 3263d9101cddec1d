// The operators of this repository, installed as a user would install them: from config/default.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { parseAllDocuments } from "yaml";
import { startRegistry } from "../../test/support/registry.ts";
import type { Image } from "./images.ts";
import type { OperatorNeed } from "./needs.ts";
import { BASE, serveBase, trimtabImage } from "./operator-image.ts";
import { ROOT } from "./paths.ts";
import type { Kubectl } from "./target.ts";

export function allOperators(): string[] {
  return readdirSync(join(ROOT, "operators")).filter((name) =>
    existsSync(join(ROOT, "operators", name, "package.json")),
  );
}

/** The tag changes with each run, so that the pods of a node that was kept restart. */
export async function operatorImages(
  names: readonly string[],
  scratch: string,
): Promise<{ name: string; image: Image }[]> {
  if (names.length === 0) return [];
  await using registry = await startRegistry();
  const base = await serveBase(registry, BASE, scratch);
  return await Promise.all(
    names.map(async (name) => {
      const image = { reference: `e2e/${name}-operator:${Date.now()}`, archive: join(scratch, `${name}.tar`) };
      await trimtabImage(join(ROOT, "operators", name), base, `--tag=${image.reference}`, `--output=${image.archive}`);
      return { name, image };
    }),
  );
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
