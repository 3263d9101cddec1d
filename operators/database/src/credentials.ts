import { randomBytes } from "node:crypto";
import { Secret, secretValue } from "trimtab/kinds";
import { ADMIN_USER, adminSecretOf, labelsOf } from "./names.ts";
import type { Run } from "./provider.ts";
import { tlsSecretOf } from "./tls/names.ts";

/** Generated once, and kept for as long as any data that it opens. */
export async function adminPasswordOf({ database, ctx }: Run): Promise<string> {
  const metadata = { name: adminSecretOf(database), labels: labelsOf(database) };
  // RDS takes up to 41 characters for MySQL.
  const stringData = { username: ADMIN_USER, password: randomBytes(20).toString("hex") };
  const secret = await ctx.apply(Secret, { metadata, stringData }, { lifetime: "kept", createOnce: true });
  return secretValue(secret, "password") ?? "";
}

/** Goes by the labels, as a Secret of the user's may have the name. */
export async function deleteKeptSecrets({ database, ctx }: Run): Promise<void> {
  const names = [adminSecretOf(database), tlsSecretOf(database), `${tlsSecretOf(database)}-ca`];
  for (const secret of await ctx.list(Secret, { labels: labelsOf(database) }))
    if (names.includes(secret.metadata.name)) await ctx.delete(Secret, secret);
}
