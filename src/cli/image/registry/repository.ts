// The calls of the OCI distribution specification, on one repository.
import { UsageError } from "../../../base/errors.ts";
import { plain } from "../../text.ts";
import { type Blob, type Descriptor, DIGEST, DOCKER, digestOf, mismatch, OCI, verified } from "../oci.ts";
import { nameOf, type Reference } from "../reference.ts";
import { retrying } from "./failures.ts";
import { locationOf, type Network, type Reply, type Request, readDocument } from "./http.ts";
import { Session } from "./session.ts";

const MANIFESTS = { accept: [OCI.index, OCI.manifest, DOCKER.index, DOCKER.manifest].join(", ") };
const DIGEST_HEADER = "docker-content-digest";

export class Repository {
  readonly reference: Reference;
  readonly #session: Session;
  readonly #signal: AbortSignal;
  /** What a failure says could not be done. */
  readonly #action: string;

  private constructor(reference: Reference, session: Session, signal: AbortSignal, verb: string) {
    this.reference = reference;
    this.#session = session;
    this.#signal = signal;
    this.#action = `${verb} ${nameOf(reference)}`;
  }

  static async toRead(network: Network, reference: Reference): Promise<Repository> {
    const session = await Session.open(network, reference, [`repository:${reference.repository}:pull`]);
    return new Repository(reference, session, network.signal, "read");
  }

  /** The registry may mount the layers of `base` if it has them, which takes the right to read them. */
  static async toWrite(network: Network, reference: Reference, base: Reference): Promise<Repository> {
    const mounts = base.registry === reference.registry && base.repository !== reference.repository;
    const scopes = [`${reference.repository}:pull,push`, ...(mounts ? [`${base.repository}:pull`] : [])];
    const session = await Session.open(
      network,
      reference,
      scopes.map((scope) => `repository:${scope}`),
    );
    return new Repository(reference, session, network.signal, "push");
  }

  getManifest(tagOrDigest: string): Promise<Buffer> {
    return retrying(this.#signal, async () => {
      const reply = await this.#expect({
        method: "GET",
        url: this.#url(`manifests/${tagOrDigest}`),
        headers: MANIFESTS,
      });
      const bytes = await readDocument(reply.body, reply.url.host);
      const digest = [tagOrDigest, reply.header(DIGEST_HEADER)].find((text) => DIGEST.test(text ?? ""));
      if (digest && digest !== digestOf(bytes)) throw mismatch(this.reference.registry, digest);
      return bytes;
    });
  }

  getConfig(descriptor: Descriptor): Promise<Buffer> {
    return retrying(this.#signal, () => readDocument(this.openBlob(descriptor), this.reference.registry));
  }

  /** One attempt. Only the reader knows how to start again. */
  async *openBlob(descriptor: Descriptor): AsyncIterable<Uint8Array> {
    const { body } = await this.#expect({ method: "GET", url: this.#url(`blobs/${descriptor.digest}`) });
    yield* verified(body, descriptor, this.reference.registry);
  }

  hasManifest({ digest }: Descriptor, name: string): Promise<boolean> {
    return retrying(this.#signal, async () => {
      const reply = await this.#session.send({
        method: "HEAD",
        url: this.#url(`manifests/${name}`),
        headers: MANIFESTS,
      });
      reply.discard();
      return reply.status === 200 && reply.header(DIGEST_HEADER) === digest;
    });
  }

  putManifest(manifest: Blob, name: string): Promise<void> {
    return retrying(this.#signal, () => this.#put(this.#url(`manifests/${name}`), manifest, manifest.mediaType));
  }

  /** Resolves to whether it had to be sent. */
  putBlob(blob: Blob): Promise<boolean> {
    return retrying(this.#signal, async () => {
      // Registries differ in how they refuse this for a repository that is yet to be made. The upload will tell.
      const found = await this.#session.send({ method: "HEAD", url: this.#url(`blobs/${blob.digest}`) });
      found.discard();
      if (found.status === 200) return false;
      const mount = await this.#mount(blob);
      if (mount?.status === 201) return false;
      const started =
        mount?.status === 202 ? mount : await this.#expect({ method: "POST", url: this.#url("blobs/uploads/") });
      started.discard();
      const url = locationOf(started);
      if (!url) throw new UsageError(`Cannot ${this.#action}: ${started.url.host} did not say where to upload.`);
      // Not through `searchParams`, which would spell a signed query anew.
      url.search += `${url.search ? "&" : ""}digest=${encodeURIComponent(blob.digest)}`;
      await this.#put(url, blob, "application/octet-stream");
      return true;
    });
  }

  /** A registry that will not mount starts an upload instead, or refuses. */
  async #mount({ digest, home }: Blob): Promise<Reply | undefined> {
    if (home?.registry !== this.reference.registry) return undefined;
    const query = new URLSearchParams({ mount: digest, from: home.repository });
    const reply = await this.#session.send({ method: "POST", url: this.#url(`blobs/uploads/?${query}`) });
    reply.discard();
    return reply;
  }

  async #put(url: URL, body: Blob, type: string): Promise<void> {
    const reply = await this.#expect({ method: "PUT", url, headers: { "content-type": type }, body });
    reply.discard();
    const stored = reply.header(DIGEST_HEADER) ?? body.digest;
    if (stored !== body.digest)
      throw new UsageError(`Cannot ${this.#action}: the registry stored ${plain(stored)} in place of ${body.digest}.`);
  }

  async #expect(request: Request): Promise<Reply> {
    const reply = await this.#session.send(request);
    if (reply.status >= 200 && reply.status < 300) return reply;
    throw await this.#session.failure(reply, this.#action);
  }

  #url(path: string): URL {
    return this.#session.url(`${this.reference.repository}/${path}`);
  }
}
