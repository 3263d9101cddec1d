import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { tetheredFolder } from "../../testing/control-plane/tether.ts";
import { readRights } from "./rights.ts";

const role = (name: string, more = {}) => ({
  kind: "ClusterRole",
  metadata: { name, labels: { name } },
  rules: [{ verbs: [name] }],
  ...more,
});
const binding = (name: string, kind = "ServiceAccount") => ({
  kind: "ClusterRoleBinding",
  roleRef: { kind: "ClusterRole", name },
  subjects: [{ kind, name: "manager" }],
});

async function grantedBy(...objects: object[]) {
  const { path, remove } = await tetheredFolder();
  onTestFinished(remove);
  await writeFile(join(path, "rbac.json"), JSON.stringify(objects));
  const { rules, builtIn } = await readRights([path]);
  return [...rules.flatMap(({ verbs }) => verbs), ...builtIn];
}

test("only the roles that are bound to a ServiceAccount are granted", async () => {
  const roles = [role("manager"), role("editor")];
  expect(await grantedBy(...roles, binding("manager"), binding("editor", "Group"), binding("view"))).toEqual([
    "manager",
    "view",
  ]);
  expect(await grantedBy(...roles)).toEqual(["manager", "editor"]);
});

test("an aggregated role has the rules of its parts", async () => {
  const all = role("all", { aggregationRule: { clusterRoleSelectors: [{ matchLabels: { name: "part" } }] } });
  expect(await grantedBy(all, role("part"), role("other"), binding("all"))).toEqual(["all", "part"]);
});

test("files without a role are refused, and never mean every right", async () => {
  await expect(grantedBy({ kind: "ServiceAccount" })).rejects.toThrow("There is no Role or ClusterRole in");
});
