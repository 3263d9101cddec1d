// The Secrets that users bring, and those that they get.
import { isUtf8 } from "node:buffer";
import { hash } from "node:crypto";
import { ConfigMap, Secret } from "trimtab/kinds";
import type { Database } from "./database.ts";
import { invisibleIn } from "./invisible-characters.ts";
import { labelsOf } from "./names.ts";
import type { Endpoint, Note, Run } from "./provider.ts";
import type { WantedAccount } from "./sql/accounts.ts";
import type { Account } from "./sql/dialect.ts";
import { givenIn } from "./tuning/parameters.ts";

/** They outlast a foreground deletion that has to wait, as the server does. */
const KEEP = { lifetime: "cleanup", adopt: "orphans" } as const;

/**
 * Each kind of client has its own words for "encrypt", and refuses or ignores the others'. None of these checks the
 * certificate, as that takes a file whose path only the application knows. node-postgres reads `require` as a demand
 * to check it, which is why Node's drivers have a URL of their own.
 */
const TLS_QUERIES = {
  postgres: { url: "?sslmode=require", jdbcUrl: "?sslmode=require", nodeUrl: "?sslmode=no-verify" },
  mysql: {
    url: "?ssl-mode=REQUIRED",
    jdbcUrl: "?sslMode=REQUIRED",
    nodeUrl: `?ssl=${encodeURIComponent('{"rejectUnauthorized":false}')}`,
  },
} as const;

export interface Users {
  readonly accounts: readonly WantedAccount[];
  readonly missing?: Note;
}

/** A password is used byte for byte, as applications may have it so. What people would not type gets a condition. */
export async function readUsers({ database, ctx }: Run): Promise<Users> {
  const faults = new Set<string>();
  const hints = new Set<string>();
  const accounts: WantedAccount[] = [];
  for (const { username, role, passwordSecret } of database.spec.users ?? []) {
    const secret = await ctx.get(Secret, passwordSecret);
    const bytes = Buffer.from(secret?.data?.password ?? "", "base64");
    const fault = secret ? faultIn(bytes) : "does not exist";
    if (fault) faults.add(`Secret ${passwordSecret} ${fault}`);
    const password = fault ? undefined : bytes.toString();
    const invisible = password && invisibleIn(password);
    if (invisible) hints.add(`The password in Secret ${passwordSecret} ${invisible}.`);
    accounts.push({ username, role, password });
  }
  if (hints.size === 0) ctx.removeCondition("PasswordsTypable");
  else {
    const advice =
      "Such characters are part of the password, so a login without them fails. If they are there by mistake, " +
      "make the Secret again with kubectl's --from-literal, or from a file that printf %s wrote.";
    ctx.condition("PasswordsTypable", false, "InvisibleCharacters", [...hints, advice].join(" "));
  }
  const message = `Waiting for users' passwords: ${[...faults].join("; ")}.`;
  return { accounts, missing: faults.size > 0 ? { reason: "SecretMissing", message } : undefined };
}

function faultIn(password: Buffer): string | undefined {
  if (password.length === 0) return 'has no key "password", or an empty one';
  if (/^(fffe|feff)/.test(password.toString("hex", 0, 2)))
    return "has a password in UTF-16, which must be saved as UTF-8";
  if (!isUtf8(password) || password.includes(0)) return "has a password that is not UTF-8 text";
  // MySQL's limit.
  return password.length > 256 ? "has a password of more than 256 bytes" : undefined;
}

/** Plain names stay readable. Any other gets a hash, so that no two users share a Secret. */
export function userSecretOf({ metadata }: Database, username: string): string {
  const words = username.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const suffix = words.join("_") === username ? [] : [hash("sha256", username).slice(0, 10)];
  return [metadata.name, "user", ...words, ...suffix].join("-");
}

/** Without an account, the URL has placeholders that Kubernetes can fill in. */
export function connectionOf(
  { spec }: Database,
  { host, port, ca, plainUrls = [] }: Endpoint,
  account?: Account,
): Record<string, string> {
  const scheme = spec.engine === "postgres" ? "postgresql" : "mysql";
  const place = `${host}:${port}/${encode(spec.databaseName)}`;
  const login = account ? `${encode(account.username)}:${encode(account.password)}` : "$(USERNAME):$(PASSWORD)";
  const plain = Object.fromEntries(plainUrls.map((key) => [key, ""]));
  const queries = ca ? { ...TLS_QUERIES[spec.engine], ...plain } : { url: "", jdbcUrl: "", nodeUrl: "" };
  return {
    host,
    port: String(port),
    database: spec.databaseName,
    engine: spec.engine,
    url: `${scheme}://${login}@${place}${queries.url}`,
    jdbcUrl: `jdbc:${scheme}://${place}${queries.jdbcUrl}`,
    nodeUrl: `${scheme}://${login}@${place}${queries.nodeUrl}`,
    ...(account && { username: account.username, password: account.password }),
  };
}

/** The host may lead to the primary, so the URLs ask for a read-only session: a write then fails wherever it lands. */
export function readKeysOf(database: Database, endpoint: Endpoint, account?: Account): Record<string, string> {
  const { readHost } = endpoint;
  if (!readHost) return {};
  const { url = "", jdbcUrl = "", nodeUrl = "" } = connectionOf(database, { ...endpoint, host: readHost }, account);
  const options = ["-c default_transaction_read_only=on"];
  // A standby refuses every query in a serializable transaction.
  if (new Map(givenIn(database.spec)).get("default_transaction_isolation")?.toLowerCase() === "serializable")
    options.push(String.raw`-c default_transaction_isolation=repeatable\ read`);
  const readOnly = (base: string): string =>
    `${base}${base.includes("?") ? "&" : "?"}options=${encode(options.join(" "))}`;
  return { readHost, readUrl: readOnly(url), readJdbcUrl: readOnly(jdbcUrl), readNodeUrl: readOnly(nodeUrl) };
}

/** Writes the Secret of each user in `working`, and leaves the other users' as they are. */
export async function publish(
  { database, ctx }: Run,
  endpoint: Endpoint | undefined,
  working: readonly Account[],
): Promise<void> {
  const shared = `${database.metadata.name}-connection`;
  const authorities = `${database.metadata.name}-rds-ca`;
  ctx.retain(Secret, shared);
  ctx.retain(ConfigMap, authorities);
  for (const { username } of database.spec.users ?? []) ctx.retain(Secret, userSecretOf(database, username));
  if (!endpoint) return;
  const { ca } = endpoint;
  // With envFrom, AWS's global bundle is longer than Linux allows a variable to be.
  const isApart = ctx.status.provider === "aws-rds";
  const apply = (name: string, account?: Account): Promise<unknown> => {
    const metadata = { name, labels: labelsOf(database) };
    const stringData = {
      ...connectionOf(database, endpoint, account),
      ...readKeysOf(database, endpoint, account),
      ...(!isApart && ca && { "ca.crt": ca }),
    };
    return ctx.apply(Secret, { metadata, stringData }, KEEP);
  };
  if (isApart && ca) {
    const metadata = { name: authorities, labels: labelsOf(database) };
    await ctx.apply(ConfigMap, { metadata, data: { "ca.crt": ca } }, KEEP);
  }
  await apply(shared);
  for (const account of working) await apply(userSecretOf(database, account.username), account);
}

/** Also encodes what a URL may hold but a shell or a driver would stumble over. */
function encode(text: string): string {
  return encodeURIComponent(text).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}
