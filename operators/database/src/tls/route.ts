import type { Context } from "trimtab";
import { type Pod, Secret, secretValue } from "trimtab/kinds";
import type { Database } from "../database.ts";
import { hostOf } from "../in-cluster/names.ts";
import { PORTS } from "../names.ts";
import type { Route } from "../provider.ts";
import { servesTls, tlsSecretOf } from "./names.ts";

export interface Caller {
  readonly database: Database;
  readonly ctx: Context<typeof Database, { owns: typeof Secret }>;
}

/** Trusts nobody. With no text at all, a driver would trust the system's authorities. */
const NO_AUTHORITY = "none";

export async function authoritiesOf({ database, ctx }: Caller): Promise<string | undefined> {
  return secretValue(await ctx.get(Secret, tlsSecretOf(database)), "ca.crt");
}

/** Each pod proves the name of the Service. */
export async function routeTo(caller: Caller, pod: Pod, options?: { readonly timeout: number }): Promise<Route> {
  const { database, ctx } = caller;
  const address = await ctx.connect(pod, PORTS[database.spec.engine], options);
  if (!servesTls(pod)) return address;
  return { ...address, tls: { servername: hostOf(database), ca: (await authoritiesOf(caller)) || NO_AUTHORITY } };
}
