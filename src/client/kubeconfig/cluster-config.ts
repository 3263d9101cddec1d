import type { Socket, TcpNetConnectOpts } from "node:net";

/** What proves who we are. Times count from when it was obtained. */
export interface Credential {
  /** The `Authorization` header. */
  readonly authorization?: string;
  /** A client certificate and its key, in PEM. */
  readonly cert?: string;
  readonly key?: string;
  /** Fetch another after this long, but go on using this one meanwhile. */
  readonly refreshAfterMs?: number;
  readonly expiresAfterMs?: number;
}

export type CredentialSource = (signal: AbortSignal) => Credential | Promise<Credential>;

/** Where an API server is, and how to be known to it. Keys and tokens sit behind functions, so it cannot print them. */
export interface ClusterConfig {
  /** The URL, with any path prefix and no trailing slash. */
  readonly server: string;
  /** The kubeconfig's context, or `in-cluster`. */
  readonly context: string;
  /** The context's namespace or the pod's, else `default`. */
  readonly namespace: string;
  readonly inCluster: boolean;
  readonly credentials?: CredentialSource;
  /** The PEM certificates to trust, asked for at each new connection. Node's own list by default. */
  readonly certificateAuthority?: () => string;
  readonly insecureSkipTlsVerify?: boolean;
  readonly tlsServerName?: string;
  readonly proxy?: () => URL;
  /** Opens a TCP connection, in place of `net.connect`. */
  readonly dial?: (options: TcpNetConnectOpts) => Socket;
  readonly disableCompression?: boolean;
  /** It is on this machine or in this cluster, where compressing a list takes longer than sending it. */
  readonly isNear?: boolean;
  /** The `Impersonate-*` headers. */
  readonly impersonation?: Readonly<Record<string, string | string[]>>;
}

export function describeCluster({ server, context }: ClusterConfig): string {
  return `${server} (context "${context}")`;
}

/** A URL's host as sockets want it: an IPv6 address has no brackets. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, "");
}

const DEFAULT_PORTS: Record<string, number> = { "http:": 80, "https:": 443, "socks5:": 1080 };

export function portOf(url: URL): number {
  return Number(url.port || DEFAULT_PORTS[url.protocol]);
}
