// Brings a running pod's users into line with the Secrets. The file that it started from may have been older.
import { Pod } from "trimtab/kinds";
import { OPERATOR_USER, REVISION_ANNOTATION } from "./names.ts";
import { containerStatusOf, type Peer, type PodContext } from "./observe.ts";
import { CLIENT_RULES, type Credentials, EVERYTHING, hashOf } from "./users.ts";

export async function enforceAccess(
  { pod, redis, access }: Peer,
  credentials: Credentials,
  ctx: PodContext,
): Promise<void> {
  if (!redis || !access) return;
  const { operator, password } = credentials;
  const { users, masterauth } = access;
  const present = users.get("default")?.filter((rule) => rule.startsWith("#")) ?? [];
  // While their Secret is missing, clients keep the password that they have.
  const hashes = password ? [hashOf(password)] : present;
  const clients = ["on", ...hashes, ...CLIENT_RULES];

  if (masterauth !== operator) {
    // Its startup probe logs in with the former password, and so could never pass.
    if (!containerStatusOf(pod)?.started)
      await ctx.patch(Pod, pod, { metadata: { annotations: { [REVISION_ANNOTATION]: "former-password" } } });
    // Whoever knew the former password may have made users of their own, or may still be connected.
    const others = [...users.keys()].filter((name) => name !== "default" && name !== OPERATOR_USER);
    await redis.replaceUsers(clients, ["on", hashOf(operator), ...EVERYTHING], others, operator);
  } else if (present.join() !== hashes.join()) await redis.replaceClientUser(clients);
}
