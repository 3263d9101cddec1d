// A real registry on loopback, base images to put in it, and a gateway that makes it behave like others.
import { hash } from "node:crypto";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { Header } from "tar";
import { run } from "../../src/testing/control-plane/run.ts";
import { kill, spawnTethered } from "../../src/testing/control-plane/tether.ts";
import { eventually } from "../../src/testing/eventually.ts";
import { tool } from "./tools.ts";

/** It finds no login of the user's. */
export async function crane(...args: string[]): Promise<string> {
  return (await run(await tool("crane"), args, { env: { HOME: "/nonexistent" } })).trim();
}

export interface Registry extends AsyncDisposable {
  readonly host: string;
}

export async function startRegistry(): Promise<Registry> {
  const child = spawnTethered(await tool("crane"), ["registry", "serve", "--address=127.0.0.1:0"]);
  let log = "";
  (child.stderr as Readable).on("data", (chunk) => (log += chunk));
  const port = await eventually(() => /serving on port (\d+)\n/.exec(log)?.[1] ?? false, { interval: 5 });
  return { host: `127.0.0.1:${port}`, [Symbol.asyncDispose]: () => kill(child) };
}

const TYPES = {
  oci: {
    index: "application/vnd.oci.image.index.v1+json",
    manifest: "application/vnd.oci.image.manifest.v1+json",
    config: "application/vnd.oci.image.config.v1+json",
    layer: "application/vnd.oci.image.layer.v1.tar+gzip",
  },
  docker: {
    index: "application/vnd.docker.distribution.manifest.list.v2+json",
    manifest: "application/vnd.docker.distribution.manifest.v2+json",
    config: "application/vnd.docker.container.image.v1+json",
    layer: "application/vnd.docker.image.rootfs.diff.tar.gzip",
  },
};

export interface BaseShape {
  readonly types?: keyof typeof TYPES;
  readonly platforms?: readonly string[];
  /** Without an index, the tag names the first platform's image. */
  readonly index?: boolean;
  readonly config?: object;
  /** What each image's one file, named after its platform, holds. */
  readonly content?: Buffer;
}

/** By default like Docker Hub's Node: each image is followed by an attestation. Returns its reference. */
export async function pushBase(host: string, shape: BaseShape = {}): Promise<string> {
  const { platforms = ["linux/amd64", "unknown/unknown", "linux/arm64/v8", "unknown/unknown"], index = true } = shape;
  const { content = Buffer.alloc(512), config = { Env: ["PATH=/bin"], Entrypoint: ["start.sh"], Cmd: ["node"] } } =
    shape;
  const types = TYPES[shape.types ?? "oci"];
  const digestOf = (bytes: Buffer): string => `sha256:${hash("sha256", bytes)}`;
  const put = async (mediaType: string, value: object, tag?: string): Promise<object> => {
    const body = Buffer.isBuffer(value) ? value : Buffer.from(JSON.stringify(value));
    const digest = digestOf(body);
    const isBlob = mediaType === types.config || mediaType === types.layer;
    const path = isBlob ? `blobs/uploads/?digest=${digest}` : `manifests/${tag ?? digest}`;
    const options = { method: isBlob ? "POST" : "PUT", headers: { "content-type": mediaType }, body };
    const reply = await fetch(`http://${host}/v2/base/node/${path}`, options);
    if (!reply.ok) throw new Error(await reply.text());
    return { mediaType, digest, size: body.length };
  };
  const manifests: object[] = [];
  for (const name of platforms) {
    const [os, architecture, variant] = name.split("/");
    const header = Buffer.alloc(512);
    new Header({ path: name.replaceAll("/", "-"), type: "File", mode: 0o644, size: content.length }).encode(header);
    const tar = Buffer.concat([header, content, Buffer.alloc(1024)]);
    const rootfs = { type: "layers", diff_ids: [digestOf(tar)] };
    const manifest = {
      schemaVersion: 2,
      mediaType: types.manifest,
      config: await put(types.config, { os, architecture, variant, config, rootfs, history: [{ created_by: "ADD" }] }),
      layers: [await put(types.layer, gzipSync(tar, { level: 1 }))],
    };
    const descriptor = await put(types.manifest, manifest, index ? undefined : "24");
    manifests.push({ ...descriptor, platform: { os, architecture, variant } });
  }
  if (index) await put(types.index, { schemaVersion: 2, mediaType: types.index, manifests }, "24");
  return `${host}/base/node:24`;
}

/** Hands a request to a registry, and its answer back. */
export function forward(host: string, incoming: IncomingMessage, outgoing: ServerResponse): void {
  const { method, url, headers } = incoming;
  const onward = request(`http://${host}${url}`, { method, headers, agent: false }, (reply) =>
    reply.pipe(outgoing.writeHead(reply.statusCode as number, reply.headers)),
  );
  incoming.on("error", () => onward.destroy()).pipe(onward.on("error", () => outgoing.destroy()));
}

export interface Gateway extends Registry {
  /** As `METHOD /path?query`. */
  readonly requests: string[];
  readonly authorizations: Set<string | undefined>;
}

/** A server in front of `registry`. It forwards each request for which `intercept` returns nothing. */
export async function startGateway(
  registry: Registry,
  intercept: (line: string, response: ServerResponse, request: IncomingMessage) => unknown = () => {},
): Promise<Gateway> {
  const requests: string[] = [];
  const authorizations = new Set<string | undefined>();
  const server = createServer(async (incoming, outgoing) => {
    const line = `${incoming.method} ${decodeURIComponent(incoming.url ?? "")}`;
    requests.push(line);
    authorizations.add(incoming.headers.authorization);
    if (!(await intercept(line, outgoing, incoming))) forward(registry.host, incoming, outgoing);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const host = `127.0.0.1:${(server.address() as { port: number }).port}`;
  return { host, requests, authorizations, [Symbol.asyncDispose]: async () => server.close().closeAllConnections() };
}
