import { generateKeyPairSync, randomBytes } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { valueAt } from "../../base/json.ts";
import { readYaml } from "../../base/yaml/read.ts";
import { toYaml } from "../../base/yaml/write.ts";
import { FILES } from "./flags.ts";

/** Who calls the API server, by the name in its audit log. All are administrators. */
export const USERS = {
  admin: "admin",
  controllerManager: "system:kube-controller-manager",
  scheduler: "system:kube-scheduler",
  node: "simulated-node",
  simulated: "simulated-controllers",
} as const;

export type Role = keyof typeof USERS;
export type Tokens = Record<Role, string>;

/** Writes the API server's token file and the key that signs ServiceAccount tokens. */
export async function writeCredentials(folder: string): Promise<Tokens> {
  const tokens = Object.keys(USERS).map((role) => [role as Role, randomBytes(24).toString("hex")] as const);
  const rows = tokens.map(([role, token]) => `${token},${USERS[role]},${role},system:masters\n`);
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  await writeFile(join(folder, FILES.tokens), rows.join(""));
  await writeFile(join(folder, FILES.serviceAccountKey), privateKey.export({ type: "sec1", format: "pem" }));
  return Object.fromEntries(tokens) as Tokens;
}

/** What a kubeconfig with one context holds, in the form that `writeKubeconfig` takes. */
export async function readKubeconfig(path: string): Promise<{ cluster: object; token: string; namespace?: string }> {
  const [config] = readYaml(await readFile(path, "utf8"));
  return {
    cluster: valueAt(config, ["clusters", 0, "cluster"]) as object,
    token: valueAt(config, ["users", 0, "user", "token"]) as string,
    namespace: valueAt(config, ["contexts", 0, "context", "namespace"]) as string | undefined,
  };
}

/** `cluster` is a kubeconfig's entry: the server, and how to trust it. */
export function writeKubeconfig(path: string, cluster: object, token: string, namespace = "default"): Promise<void> {
  const name = "trimtab-test";
  const config = {
    apiVersion: "v1",
    kind: "Config",
    "current-context": name,
    clusters: [{ name, cluster }],
    users: [{ name, user: { token } }],
    contexts: [{ name, context: { cluster: name, user: name, namespace } }],
  };
  return writeFile(path, toYaml(config), { mode: 0o600 });
}
