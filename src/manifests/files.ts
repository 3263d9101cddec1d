import { stringify } from "yaml";
import type { OperatorDefinition } from "../operator/define-operator.ts";
import { crdFor } from "./crd.ts";
import { rbacFor } from "./rbac.ts";

export const GENERATED_HEADER = "# Written by `trimtab manifests`. Edit the TypeScript, not this file.\n";

/** The generated files of a project, by path. */
export function manifestFiles(operator: OperatorDefinition): Map<string, string> {
  const rbac = rbacFor(operator);
  const ofKind = (...kinds: string[]): object[] =>
    rbac.map(({ object }) => object).filter(({ kind }) => kinds.includes(kind));
  const files: [string, object[]][] = [
    ...operator.resources.map((resource): [string, object[]] => [
      `config/crd/${resource.group}_${resource.plural}.yaml`,
      [crdFor(resource)],
    ]),
    ["config/rbac/namespace.yaml", ofKind("Namespace")],
    ["config/rbac/role.yaml", ofKind("ClusterRole", "Role")],
    ["config/rbac/role_binding.yaml", ofKind("ClusterRoleBinding", "RoleBinding")],
    ["config/rbac/service_account.yaml", ofKind("ServiceAccount")],
  ];
  return new Map(files.map(([path, objects]) => [path, GENERATED_HEADER + objects.map(toYaml).join("---\n")]));
}

/** As YAML 1.1, which is what Kubernetes reads: there `on` and `no` need quotes. */
function toYaml(object: object): string {
  return stringify(object, { version: "1.1", aliasDuplicateObjects: false, lineWidth: 0 });
}
