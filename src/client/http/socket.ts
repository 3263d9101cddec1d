// Opens the bytes to the API server: TCP, through any proxy, then TLS.
import { once } from "node:events";
import { request as httpRequest, type IncomingMessage } from "node:http";
import { connect as connectTcp, type Socket } from "node:net";
import { unescape as percentDecode } from "node:querystring";
import { type ConnectionOptions, connect as connectTls } from "node:tls";
import { unlessAborted } from "../../base/signals.ts";
import { type TlsMaterial, tlsOptions } from "../../base/tls/tls-options.ts";
import { namesakesIn } from "../../base/tls/trust.ts";
import { type ClusterConfig, type Credential, hostOf, portOf } from "../kubeconfig/cluster-config.ts";

/** Node drops an address for good after 250 ms, which fails a far server whose last address has no route. */
const MS_PER_ADDRESS = 2000;

/** How to reach a server. */
type Route = Pick<
  ClusterConfig,
  "server" | "proxy" | "dial" | "certificateAuthority" | "tlsServerName" | "insecureSkipTlsVerify"
>;

/** Aborting the signal destroys the socket, also after it has been returned. */
export async function openSocket(
  config: Route,
  { cert, key }: Credential,
  signal: AbortSignal,
  protocols = ["h2", "http/1.1"],
): Promise<Socket> {
  const open = (ca: string | undefined): Promise<Socket> => openWith(config, { ca, cert, key }, signal, protocols);
  const bundle = config.certificateAuthority?.();
  try {
    return await open(bundle);
  } catch (error) {
    if ((error as { cause?: { code?: string } }).cause?.code !== "CERT_SIGNATURE_FAILURE") throw error;
    // Of the authorities that have the issuer's name, Go tries each, and OpenSSL only the first.
    for (const ca of namesakesIn(bundle ?? "")) {
      const socket = await open(ca).catch(() => signal.throwIfAborted());
      if (socket) return socket;
    }
    throw error;
  }
}

async function openWith(
  config: Route,
  material: TlsMaterial,
  signal: AbortSignal,
  protocols: string[],
): Promise<Socket> {
  const server = new URL(config.server);
  const proxy = config.proxy?.();
  // kubectl uses the cluster's settings for an HTTPS proxy too.
  const tlsFor = (peer: URL): ConnectionOptions => ({
    ...tlsOptions(config.tlsServerName ?? hostOf(peer), material),
    rejectUnauthorized: !config.insecureSkipTlsVerify,
  });
  const tcp = await openTcp(config, proxy ?? server, signal);
  try {
    let socket = tcp;
    if (proxy?.protocol === "https:") socket = await startTls(socket, tlsFor(proxy), "the proxy's", signal);
    if (proxy?.protocol === "socks5:") await unlessAborted(socksTunnel(socket, proxy, server), signal);
    else if (proxy) await connectTunnel(socket, proxy, server, signal);
    if (server.protocol === "http:") return socket;
    return await startTls(socket, { ...tlsFor(server), ALPNProtocols: protocols }, "its", signal);
  } catch (error) {
    tcp.destroy();
    throw error;
  }
}

async function ready(socket: Socket, event: string, signal: AbortSignal): Promise<Socket> {
  // Whoever is using the socket hears of its errors too. This covers the moments between two users.
  socket.on("error", () => {});
  signal.addEventListener("abort", () => socket.destroy());
  await once(socket, event, { signal });
  return socket;
}

function openTcp({ dial = connectTcp }: Route, url: URL, signal: AbortSignal): Promise<Socket> {
  signal.throwIfAborted();
  const options = { noDelay: true, autoSelectFamilyAttemptTimeout: MS_PER_ADDRESS };
  return ready(dial({ host: hostOf(url), port: portOf(url), ...options }), "connect", signal);
}

async function startTls(
  socket: Socket,
  options: ConnectionOptions,
  whose: string,
  signal: AbortSignal,
): Promise<Socket> {
  const secure = connectTls({ ...options, socket });
  return ready(secure, "secureConnect", signal).catch((error: Error & { code?: string; reason?: string }) => {
    if (!secure.authorizationError) throw error;
    const problem =
      error.code === "ERR_TLS_CERT_ALTNAME_INVALID"
        ? `${error.reason}. Correct the URL, or set tls-server-name`
        : `is not trusted (${error.message}). Check the cluster's certificate-authority`;
    throw new Error(`${whose} certificate ${problem}`, { cause: error });
  });
}

async function connectTunnel(socket: Socket, proxy: URL, server: URL, signal: AbortSignal): Promise<void> {
  const target = `${server.hostname}:${portOf(server)}`;
  const login = Buffer.from(percentDecode(`${proxy.username}:${proxy.password}`)).toString("base64");
  const headers = { host: target, ...(proxy.username && { "proxy-authorization": `Basic ${login}` }) };
  const request = httpRequest({ method: "CONNECT", path: target, headers, createConnection: () => socket });
  request.on("error", () => {}).end();
  const [{ statusCode }] = (await once(request, "connect", { signal })) as [IncomingMessage];
  if (statusCode !== 200) throw new Error(`the proxy refused a tunnel with HTTP ${statusCode}`);
}

async function socksTunnel(socket: Socket, proxy: URL, server: URL): Promise<void> {
  const { SocksClient } = (await import("socks")).default;
  const login = { userId: percentDecode(proxy.username), password: percentDecode(proxy.password) };
  await SocksClient.createConnection({
    command: "connect",
    existing_socket: socket,
    proxy: { type: 5, host: hostOf(proxy), port: portOf(proxy), ...login },
    destination: { host: hostOf(server), port: portOf(server) },
  }).catch((error: Error) => {
    // The library's error carries the proxy's password.
    throw new Error(error.message);
  });
}
