// Turns one context's cluster and user into a ClusterConfig, by kubectl's rules.
import { readFileSync } from "node:fs";
import { dirname, resolve, sep } from "node:path";
import { unescape as percentDecode } from "node:querystring";
import { createSecureContext } from "node:tls";
import { messageOf } from "../../base/errors.ts";
import type { ClusterConfig, Credential, CredentialSource } from "./cluster-config.ts";
import { basic, bearer } from "./credentials.ts";
import { EXEC_API_VERSIONS, runExecPlugin } from "./exec-plugin.ts";
import { type ClusterEntry, type ExecEntry, kubeconfigError, type UserEntry } from "./file.ts";
import { unexpired } from "./id-token.ts";
import { proxyFromEnvironment } from "./proxy-environment.ts";

interface Origin {
  readonly name: string;
  readonly source: string;
}
type Cluster = ClusterEntry & Origin;
type User = UserEntry & Origin;

export interface ChosenContext {
  readonly context: string;
  readonly namespace: string | undefined;
  readonly cluster: Cluster;
  readonly user: User;
}

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;
const REREAD_FILES_MS = 60_000;
// It is never renewed here: the provider may then revoke the refresh token that the user's kubeconfig holds.
const EXPIRED =
  "the id-token of the oidc auth-provider is missing or has expired. " +
  "Run any kubectl command to renew it and start again, or use the exec plugin kubelogin.";

export function resolveContext(
  { context, namespace, cluster, user }: ChosenContext,
  env: NodeJS.ProcessEnv,
): ClusterConfig {
  const server = parseUrl(cluster, "server", cluster.server, ["https:", "http:"]);
  const proxyText = cluster["proxy-url"] ?? proxyFromEnvironment(server, env);
  const proxyField = cluster["proxy-url"] ? "proxy-url" : "the proxy that HTTPS_PROXY or HTTP_PROXY sets";
  const proxy = proxyText ? parseUrl(cluster, proxyField, proxyText, ["http:", "https:", "socks5:"]) : undefined;
  const config: ClusterConfig = {
    server: server.origin + server.pathname.replace(/(?<!\/)\/+$/, ""),
    context,
    namespace: namespace || "default",
    inCluster: false,
    proxy: proxy && (() => proxy),
    disableCompression: cluster["disable-compression"] ?? false,
    isNear: LOOPBACK.test(server.hostname),
    impersonation: impersonationOf(user),
  };
  // Like kubectl, never send the user's credentials in the clear.
  if (server.protocol === "http:") return { ...config, credentials: withLoginOf(server, () => ({})) };
  const secured: ClusterConfig = {
    ...config,
    certificateAuthority: certificateAuthorityOf(cluster),
    insecureSkipTlsVerify: cluster["insecure-skip-tls-verify"] ?? false,
    tlsServerName: cluster["tls-server-name"],
  };
  return { ...secured, credentials: withLoginOf(server, credentialsOf(user, cluster, secured, env)) };
}

/** A name and password in the server's URL take the place of the user's token. */
function withLoginOf({ username, password }: URL, source: CredentialSource): CredentialSource {
  if (!username && !password) return source;
  const authorization = basic(percentDecode(username), percentDecode(password));
  return async (signal) => ({ ...(await source(signal)), authorization });
}

function refuse(entry: Cluster | User, problem: string): never {
  throw kubeconfigError(entry.source, `${"server" in entry ? "cluster" : "user"} "${entry.name}": ${problem}`);
}

function parseUrl(cluster: Cluster, field: string, text: string | undefined, schemes: string[]): URL {
  if (!text) throw kubeconfigError(cluster.source, `cluster "${cluster.name}" has no ${field}.`);
  const full = text.includes("://") ? text.replace(/^socks5h:/, "socks5:") : `http://${text}`;
  const url = URL.canParse(full) ? new URL(full) : undefined;
  if (url?.hostname && schemes.includes(url.protocol)) return url;
  return refuse(cluster, `${field} is not a URL that starts with ${schemes.join("// or ")}//.`);
}

function readBeside(entry: Cluster | User, field: string, path: string): string {
  try {
    return readFileSync(resolve(dirname(entry.source), path), "utf8").trim();
  } catch (error) {
    // A key or token pasted where its path belongs must not be printed.
    const looksLikePath = path.length < 200 && !path.includes("\n");
    return refuse(entry, `cannot read ${field}: ${looksLikePath ? messageOf(error) : "it must be a file's path"}.`);
  }
}

/** A reader of PEM text that is either in the file named by `field`, or in `field`-data. */
function pemOf(entry: Cluster | User, field: string): (() => string) | undefined {
  const { [field]: path, [`${field}-data`]: data } = entry as unknown as Record<string, string | undefined>;
  if (path && data) refuse(entry, `set ${field} or ${field}-data, not both.`);
  const checked = (pem: string, name: string): string =>
    pem.includes("-----BEGIN ") ? pem : refuse(entry, `${name} does not hold PEM${data ? " encoded in base64" : ""}.`);
  if (path) return () => checked(readBeside(entry, field, path), field);
  if (data) return () => checked(Buffer.from(data, "base64").toString(), `${field}-data`);
  return undefined;
}

function certificateAuthorityOf(cluster: Cluster): (() => string) | undefined {
  const read = pemOf(cluster, "certificate-authority");
  if (read?.() && cluster["insecure-skip-tls-verify"]) {
    refuse(cluster, "set a certificate authority or insecure-skip-tls-verify, not both.");
  }
  return read;
}

function credentialsOf(user: User, cluster: Cluster, config: ClusterConfig, env: NodeJS.ProcessEnv): CredentialSource {
  const provider = user["auth-provider"];
  if (provider && provider.name !== "oidc") {
    const remedy = "Use its exec plugin: gke-gcloud-auth-plugin for gcp, or kubelogin for azure.";
    refuse(user, `the legacy auth-provider "${provider.name}" is not supported. ${remedy}`);
  }
  const readCert = pemOf(user, "client-certificate");
  const readKey = readCert && pemOf(user, "client-key");
  if (readCert && !readKey) refuse(user, "a client certificate needs client-key or client-key-data.");
  const refreshAfterMs =
    user.tokenFile || user["client-certificate"] || user["client-key"] ? REREAD_FILES_MS : undefined;
  const read = (): Credential => {
    const pair = { cert: readCert?.(), key: readKey?.() };
    try {
      if (pair.cert) createSecureContext(pair);
    } catch (error) {
      refuse(user, `the client certificate and key are not a usable pair (${messageOf(error)}).`);
    }
    const authorization = authorizationOf(user);
    const stored = provider && !authorization && (unexpired(provider.config?.["id-token"]) ?? refuse(user, EXPIRED));
    return { authorization, ...stored, ...pair, refreshAfterMs };
  };
  const plugin = user.exec && pluginOf(user, user.exec, cluster, config, env);
  const { authorization, cert } = read();
  return plugin && !authorization && !cert ? plugin : read;
}

function authorizationOf(user: User): string | undefined {
  const { username, password = "", tokenFile } = user;
  if (username && (user.token || tokenFile)) refuse(user, "set a token or a username and password, not both.");
  if (username) return basic(username, password);
  let token = user.token;
  try {
    if (tokenFile) token = readBeside(user, "tokenFile", tokenFile) || refuse(user, `${tokenFile} is empty.`);
  } catch (error) {
    if (!token) throw error;
  }
  return token && (bearer(token) ?? refuse(user, "the token holds a line break or another control character."));
}

function pluginOf(
  user: User,
  exec: ExecEntry,
  cluster: Cluster,
  config: ClusterConfig,
  env: NodeJS.ProcessEnv,
): CredentialSource {
  const { command, apiVersion = "" } = exec;
  if (!command) refuse(user, "exec has no command.");
  if (!EXEC_API_VERSIONS.includes(apiVersion))
    refuse(user, `exec.apiVersion must be ${EXEC_API_VERSIONS.join(" or ")}.`);
  const interactiveMode = exec.interactiveMode ?? (apiVersion.endsWith("beta1") ? "IfAvailable" : "");
  if (!["Never", "IfAvailable", "Always"].includes(interactiveMode)) {
    refuse(user, "exec.interactiveMode must be Never, IfAvailable or Always.");
  }
  if (exec.env?.some(({ name }) => !name)) refuse(user, "a variable in exec.env has no name.");
  const clusterInfo = (): object => ({
    server: cluster.server,
    "tls-server-name": config.tlsServerName,
    "insecure-skip-tls-verify": config.insecureSkipTlsVerify || undefined,
    "certificate-authority-data":
      cluster["certificate-authority-data"]?.replace(/\s/g, "") ??
      (config.certificateAuthority && Buffer.from(`${config.certificateAuthority()}\n`).toString("base64")),
    "proxy-url": cluster["proxy-url"],
    "disable-compression": config.disableCompression || undefined,
    config: cluster.extensions?.find(({ name }) => name === "client.authentication.k8s.io/exec")?.extension ?? null,
  });
  return (signal) =>
    runExecPlugin(
      {
        apiVersion,
        command: command.includes(sep) ? resolve(dirname(user.source), command) : command,
        args: exec.args ?? [],
        env: { ...env, ...Object.fromEntries((exec.env ?? []).map(({ name, value }) => [name, value ?? ""])) },
        interactiveMode,
        installHint: exec.installHint,
        cluster: exec.provideClusterInfo ? clusterInfo() : undefined,
      },
      signal,
    );
}

function impersonationOf(user: User): ClusterConfig["impersonation"] {
  const headers: [string, string[]][] = [
    ["impersonate-user", user.as ? [user.as] : []],
    ["impersonate-uid", user["as-uid"] ? [user["as-uid"]] : []],
    ["impersonate-group", user["as-groups"] ?? []],
  ];
  for (const [key, values] of Object.entries(user["as-user-extra"] ?? {})) {
    if (/\p{Cs}/u.test(key)) refuse(user, "a key of as-user-extra is not valid Unicode.");
    const escaped = encodeURIComponent(key).replaceAll("(", "%28").replaceAll(")", "%29");
    headers.push([`impersonate-extra-${escaped.toLowerCase()}`, values ?? []]);
  }
  const present = headers.filter(([, values]) => values.length > 0);
  if (present.length === 0) return undefined;
  if (!user.as) refuse(user, 'as-uid, as-groups and as-user-extra need "as".');
  if (present.some(([, values]) => /\p{Cc}/u.test(values.join("")))) {
    refuse(user, "a name to impersonate holds a line break or another control character.");
  }
  // Node writes one byte per character of a header, and the server reads UTF-8.
  const asBytes = (value: string): string => Buffer.from(value).toString("latin1");
  return Object.fromEntries(present.map(([name, values]) => [name, values.map(asBytes)]));
}
