// The operator and replication use a password that is generated for each cache. So two caches cannot join, even if
// their clients share a password and one's pod gets the other's address.
import { randomBytes } from "node:crypto";
import type { Context } from "trimtab";
import { Secret, secretValue } from "trimtab/kinds";
import { ADOPT } from "./children.ts";
import { hostOf, labelsOf, PORT, TLS_PORT } from "./names.ts";
import type { RedisCache } from "./rediscache.ts";
import type { Tls } from "./tls/mode.ts";
import { type Credentials, operatorPasswordIn, usersFile } from "./users.ts";

type Ctx = Context<typeof RedisCache, { owns: typeof Secret; writes: typeof Secret }>;

/** An operator password without this mark comes from a release whose clients could read it, and is replaced. */
const PRIVATE = "private-";

export async function credentialsOf(cache: RedisCache, ctx: Ctx): Promise<Credentials> {
  const generate = (): string => randomBytes(24).toString("hex");
  const metadata = { name: `${cache.metadata.name}-credentials`, labels: labelsOf(cache) };
  const inUse = await passwordsInUse(cache, ctx);
  const stringData = { operator: inUse.operator || PRIVATE + generate(), password: inUse.password || generate() };
  let generated = await ctx.apply(Secret, { metadata, stringData }, { ...ADOPT, createOnce: true });
  const stored = secretValue(generated, "operator") ?? "";
  if (!stored.startsWith(PRIVATE)) {
    const { resourceVersion } = generated.metadata;
    const data = { operator: btoa(PRIVATE + generate()), former: generated.data?.operator };
    generated = await ctx.patch(Secret, generated, { metadata: { resourceVersion }, data });
  }
  const { passwordSecret } = cache.spec;
  const source = passwordSecret ? await ctx.get(Secret, passwordSecret) : generated;
  return {
    operator: secretValue(generated, "operator") ?? "",
    former: secretValue(generated, "former"),
    password: secretValue(source, "password") || undefined,
  };
}

/** In case NAME-credentials has been deleted. New passwords would lock the operator and the clients out of the pods. */
async function passwordsInUse({ metadata, spec }: RedisCache, ctx: Ctx): Promise<Credentials> {
  const own = async (suffix: string): Promise<Secret | undefined> => {
    const secret = await ctx.get(Secret, `${metadata.name}-${suffix}`);
    return secret?.metadata.ownerReferences?.some(({ uid }) => uid === metadata.uid) ? secret : undefined;
  };
  return {
    operator: operatorPasswordIn(secretValue(await own("users"), "users.conf") ?? ""),
    password: spec.passwordSecret ? undefined : secretValue(await own("connection"), "password"),
  };
}

export async function applySecrets(
  cache: RedisCache,
  ctx: Ctx,
  operator: string,
  password: string,
  tls: Tls,
): Promise<void> {
  const { name } = cache.metadata;
  const labels = labelsOf(cache);
  const users = usersFile(operator, password);
  const [host, replicasHost] = [hostOf(cache, "master"), hostOf(cache, "replicas")];
  const login = `default:${encodeURIComponent(password)}`;
  const tlsUrl = `rediss://${login}@${host}:${TLS_PORT}`;
  const connection = {
    host,
    replicasHost,
    port: String(tls.isRequired ? TLS_PORT : PORT),
    password,
    url: tls.isRequired ? tlsUrl : `redis://${login}@${host}:${PORT}`,
    ...(tls.ca && {
      "ca.crt": tls.ca,
      tlsPort: String(TLS_PORT),
      tlsUrl,
      tlsReplicasUrl: `rediss://${login}@${replicasHost}:${TLS_PORT}`,
    }),
  };
  await Promise.all([
    ctx.apply(Secret, { metadata: { name: `${name}-users`, labels }, stringData: { "users.conf": users } }, ADOPT),
    ctx.apply(Secret, { metadata: { name: `${name}-connection`, labels }, stringData: connection }, ADOPT),
  ]);
}
