import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { OperatorDefinition } from "../operator/definition.ts";
import { type Crd, crdFor } from "./crd.ts";
import { installFor } from "./install.ts";
import { byFile, yamlFile } from "./layout.ts";
import { dashboardFile } from "./monitoring/dashboard.ts";
import { outsideRbacFor } from "./rbac.ts";
import { type InstallOptions, settingsFor } from "./settings.ts";

const KUSTOMIZATION = { apiVersion: "kustomize.config.k8s.io/v1beta1", kind: "Kustomization" };
/** People run `kubectl apply -f` on these, which would choke on a `kustomization.yaml` but skips a `Kustomization`. */
const PLAIN_FOLDERS = ["crd", "rbac"];

/** The install as kustomize folders, by path within `config/`. `default` gathers the others. */
export function kustomizeFiles(operator: OperatorDefinition, options: InstallOptions): Map<string, string> {
  const files = new Map<string, string>();
  const folders = new Map<string, string[]>();
  const patches: { path: string }[] = [];
  const plainCrds = new Map(operator.resources.map(crdFor).map((crd) => [crd.metadata.name, crd]));
  for (const [path, objects] of byFile(installFor(operator, options))) {
    const { dir, base } = posix.parse(path);
    folders.set(dir, [...(folders.get(dir) ?? []), base]);
    const plain = dir === "crd" && plainCrds.get(objects[0]?.metadata.name ?? "");
    files.set(path, plain ? yamlFile(plain) : yamlFile(...objects));
    if (!plain || isDeepStrictEqual(plain, objects[0])) continue;
    const { spec, ...identity } = objects[0] as Crd;
    patches.push({ path: `conversion_${base}` });
    files.set(`default/conversion_${base}`, yamlFile({ ...identity, spec: { conversion: spec.conversion } }));
  }
  for (const [folder, resources] of folders) {
    const name = PLAIN_FOLDERS.includes(folder) ? "Kustomization" : "kustomization.yaml";
    files.set(`${folder}/${name}`, yamlFile({ ...KUSTOMIZATION, resources }));
  }
  const settings = settingsFor(operator, options);
  if (settings.dashboard) files.set("grafana/dashboard.json", dashboardFile(operator));
  // In no kustomization, so that `kubectl apply -f config/rbac` grants it and an install does not.
  const outside = outsideRbacFor(operator, settings).map(({ object }) => object);
  if (outside.length > 0) files.set("rbac/outside_cluster.yaml", yamlFile(...outside));
  const resources = [...folders.keys()].map((folder) => `../${folder}`);
  return files.set(
    "default/kustomization.yaml",
    yamlFile({ ...KUSTOMIZATION, resources, patches: patches.length > 0 ? patches : undefined }),
  );
}
