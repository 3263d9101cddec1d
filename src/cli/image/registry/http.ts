// HTTP as registries need it.
// 1. An authorization goes only to the origin that it is for, wherever redirects lead.
// 2. Plain HTTP goes only to loopback, and only for a registry that is on loopback itself.
import { request as httpRequest, type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import { connect, type Socket, type TcpNetConnectOpts } from "node:net";
import { pipeline } from "node:stream/promises";
import { messageOf, UsageError } from "../../../base/errors.ts";
import { openSocket } from "../../../client/http/socket.ts";
import { proxyFromEnvironment } from "../../../client/kubeconfig/proxy-environment.ts";
import type { Blob } from "../oci.ts";
import { isLoopback } from "../reference.ts";
import { Interruption, NoTls } from "./failures.ts";

const CONNECT_TIMEOUT_MS = 30_000;
const IDLE_TIMEOUT_MS = 120_000;
const MAX_REDIRECTS = 10;
/** The size of manifest that the distribution specification asks registries to accept. */
const MAX_DOCUMENT_BYTES = 4 * 2 ** 20;

export interface Network {
  readonly env: NodeJS.ProcessEnv;
  /** Ends every request. */
  readonly signal: AbortSignal;
}

export interface Request {
  readonly method: "GET" | "HEAD" | "POST" | "PUT";
  readonly url: URL;
  readonly headers?: OutgoingHttpHeaders;
  readonly body?: Pick<Blob, "size" | "open">;
  readonly authorization?: { readonly origin: string; readonly header: string };
  /** The body is a credential, so a redirect to another origin is not followed. */
  readonly secret?: boolean;
}

export interface Reply {
  /** Where the redirects ended. */
  readonly url: URL;
  readonly status: number;
  header(name: string): string | undefined;
  /** Read it, or call `discard`. */
  readonly body: AsyncIterable<Uint8Array>;
  discard(): void;
}

export async function send(network: Network, registry: URL, request: Request): Promise<Reply> {
  let { url } = request;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    if (url.protocol !== "https:" && !(url.protocol === "http:" && isLoopback(url) && isLoopback(registry))) {
      throw new UsageError(
        `${registry.host} leads to ${url.protocol}//${url.host}. Only HTTPS is allowed, and plain HTTP only on loopback.`,
      );
    }
    const reply = await exchange(network, { ...request, url });
    const next = locationOf(reply);
    const follows = [307, 308, ...(request.method === "GET" || request.method === "HEAD" ? [301, 302, 303] : [])];
    if (!next || !follows.includes(reply.status) || (request.secret && next.origin !== url.origin)) return reply;
    reply.discard();
    url = next;
  }
  throw new UsageError(`${registry.host} answered with more than ${MAX_REDIRECTS} redirects.`);
}

export function locationOf({ header, url }: Reply): URL | undefined {
  const location = header("location");
  return location && URL.canParse(location, url.href) ? new URL(location, url) : undefined;
}

/** A manifest, a config or a token. Layers are never read whole. */
export async function readDocument(body: AsyncIterable<Uint8Array>, sender: string): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MAX_DOCUMENT_BYTES) throw new UsageError(`${sender} sent a document of more than 4 MiB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function exchange(network: Network, { method, url, headers, body, authorization }: Request): Promise<Reply> {
  const socket = await open(network, url);
  const cut = (error: unknown): Error =>
    error instanceof UsageError
      ? error
      : new Interruption(`The connection to ${url.host} broke (${messageOf(error)}).`);
  const outgoing = httpRequest({
    method,
    path: url.pathname + url.search,
    headers: {
      host: url.host,
      "user-agent": "trimtab",
      ...(method !== "GET" && method !== "HEAD" && { "content-length": body?.size ?? 0 }),
      ...(authorization?.origin === url.origin && { authorization: authorization.header }),
      ...headers,
    },
    createConnection: () => socket,
    signal: network.signal,
  });
  socket.setTimeout(IDLE_TIMEOUT_MS, () => outgoing.destroy(new Error(`silent for ${IDLE_TIMEOUT_MS / 1000} s`)));
  const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
    outgoing.on("response", resolve).on("error", reject);
    // The request would report a failure of its body only as a hang-up.
    async function* content(): AsyncIterable<Uint8Array> {
      try {
        if (body) yield* body.open();
      } catch (error) {
        reject(error);
        throw error;
      }
    }
    pipeline(content(), outgoing).catch(() => {});
  }).catch((error) => Promise.reject(cut(error)));
  async function* chunks(): AsyncIterable<Uint8Array> {
    try {
      yield* incoming;
    } catch (error) {
      throw cut(error);
    } finally {
      socket.destroy();
    }
  }
  return {
    url,
    status: incoming.statusCode ?? 0,
    header: (name) => incoming.headersDistinct[name]?.join(", "),
    body: chunks(),
    discard: () => void socket.destroy(),
  };
}

async function open({ env, signal }: Network, url: URL): Promise<Socket> {
  signal.throwIfAborted();
  const proxy = isLoopback(url) ? undefined : proxyFor(url, env);
  // A resolver may answer anything for a name under .localhost.
  const toLocalhost = (options: TcpNetConnectOpts): Socket => connect({ ...options, host: "localhost" });
  const dial = url.hostname.endsWith(".localhost") ? toLocalhost : undefined;
  const config = { server: url.origin, proxy: proxy && ((): URL => proxy), dial };
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), CONNECT_TIMEOUT_MS);
  try {
    return await openSocket(config, {}, patience.signal, ["http/1.1"]);
  } catch (error) {
    const where = `Cannot reach ${url.host}${proxy ? ` through the proxy ${proxy.host}` : ""}`;
    if (patience.signal.aborted) throw new UsageError(`${where} in ${CONNECT_TIMEOUT_MS / 1000} s.`);
    throw explained(error as NodeJS.ErrnoException, where);
  } finally {
    clearTimeout(timer);
  }
}

function explained({ code = "", cause, message }: NodeJS.ErrnoException, where: string): Error {
  // Only the refusal of a certificate has a cause. Its own message is about kubeconfigs.
  if (cause) {
    return new UsageError(
      `${where}: the certificate is refused (${messageOf(cause)}). To trust a private authority, name its file in NODE_EXTRA_CA_CERTS.`,
    );
  }
  if (code.startsWith("ERR_SSL_"))
    return new NoTls(`${where} with HTTPS (${code}). Plain HTTP is allowed only on loopback.`);
  const Failure = ["ECONNRESET", "ETIMEDOUT", "EAI_AGAIN"].includes(code) ? Interruption : UsageError;
  return new Failure(`${where} (${code || message}).`);
}

function proxyFor(url: URL, env: NodeJS.ProcessEnv): URL | undefined {
  const given = proxyFromEnvironment(url, env);
  if (!given) return undefined;
  const text = given.includes("://") ? given : `http://${given}`;
  if (/^(https?|socks5):/i.test(text) && URL.canParse(text)) return new URL(text);
  throw new UsageError("HTTPS_PROXY must be a URL that starts with http://, https:// or socks5://.");
}
