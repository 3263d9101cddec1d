// A certificate that replicas share through a Secret. A rotation has three steps, each one conditional write:
// 1. A successor is staged, and its authority joins the bundle.
// 2. Once every registration has held that bundle for a while, the successor is served.
// 3. An authority leaves the bundle when it expires, and with it the one certificate that it signed.
// Any replica may take any step, and one that lags serves a certificate that is still trusted.
import { X509Certificate } from "node:crypto";
import { type Certificate, createAuthority, createServingCertificate } from "../../base/certificates.ts";
import type { Clock } from "../../base/clock.ts";
import { expiryOf, hostsOf, isUsable, leadsTo, unexpiredIn } from "../../base/tls/chain.ts";
import { certificatesIn } from "../../base/tls/trust.ts";
import type { Client } from "../../client/client.ts";
import { Secret } from "../../kinds/core.ts";
import type { ObjectKey } from "../../object/metadata.ts";
import type { CertificateSource, Credentials } from "./source.ts";

/** How long every API server is given to learn of a bundle, at most. */
const LONGEST_SETTLING_MS = 60_000;
/** An apply that carries it creates an absent object, and conflicts with a present one. */
const ONLY_IF_ABSENT = "1";

interface State extends Credentials {
  readonly next?: Certificate;
}

interface SharedCertificateOptions {
  readonly client: Client;
  readonly secret: ObjectKey;
  readonly hosts: readonly string[];
  readonly validForMs: number;
  readonly clock: Clock;
}

export class SharedCertificate implements CertificateSource {
  readonly #options: SharedCertificateOptions;
  #last: State | undefined;
  #trusted: { readonly bundle: string; readonly since: number } | undefined;

  constructor(options: SharedCertificateOptions) {
    this.#options = options;
  }

  /** Takes the step that is due. Throws a conflict if another replica took it first. */
  async current(trusted: (bundle: string) => boolean): Promise<Credentials> {
    const { client, secret: key } = this.#options;
    const secret = await client.get(Secret, key);
    const stored = stateOf(secret);
    // What was deleted or damaged is put back, since other replicas still serve it.
    const remembered = this.#last && isUsable(this.#last.serving) && this.#last;
    const state = stored
      ? await this.#advance(stored, trusted)
      : remembered || (await this.#issue(this.#options.hosts));
    if (state !== stored) {
      const resourceVersion = secret?.metadata.resourceVersion ?? ONLY_IF_ABSENT;
      await client.apply(Secret, { metadata: { ...key, resourceVersion }, data: dataOf(state) });
    }
    this.#last = state;
    return state;
  }

  async #advance(state: State, trusted: (bundle: string) => boolean): Promise<State> {
    const { hosts, validForMs, clock } = this.#options;
    const { serving, next, bundle } = state;
    const certificate = new X509Certificate(serving.cert);
    const named = hostsOf(certificate);
    if (!next) {
      const isDue = expiryOf(certificate) - Date.now() < validForMs / 2 || hosts.some((host) => !named.includes(host));
      if (!isDue) return unexpired(bundle) === bundle ? state : { serving, bundle: unexpired(bundle) };
      const successor = await this.#issue([...new Set([...hosts, ...named])]);
      return { serving, next: successor.serving, bundle: unexpired(bundle) + successor.bundle };
    }
    if (!trusted(bundle)) this.#trusted = undefined;
    else if (this.#trusted?.bundle !== bundle) this.#trusted = { bundle, since: clock.now() };
    const settlingMs = Math.min(validForMs / 10, LONGEST_SETTLING_MS);
    return this.#trusted && clock.now() - this.#trusted.since >= settlingMs ? { serving: next, bundle } : state;
  }

  /** The authority's key is thrown away, so nothing else can ever be signed with it. */
  async #issue(hosts: readonly string[]): Promise<Credentials> {
    const { secret, validForMs } = this.#options;
    const authority = await createAuthority({ name: secret.name.slice(0, 64), validForMs });
    return { serving: await createServingCertificate(authority, { hosts, validForMs }), bundle: authority.cert };
  }
}

/** Undefined if it holds nothing that can be served. */
function stateOf(secret: Secret | undefined): State | undefined {
  const text = (name: string): string => Buffer.from(secret?.data?.[name] ?? "", "base64").toString();
  const bundle = text("ca.crt");
  const [serving, next] = ["tls", "next"]
    .map((name) => ({ cert: text(`${name}.crt`), key: text(`${name}.key`) }))
    .filter(
      (pair) => isUsable(pair) && certificatesIn(bundle).some((authority) => leadsTo(pair.cert, authority, Date.now())),
    );
  return serving && { serving, next, bundle };
}

/** Every key is always written, so that none is left over from another writer. */
function dataOf({ serving, next, bundle }: State): Record<string, string> {
  const files = {
    "ca.crt": bundle,
    "tls.crt": serving.cert,
    "tls.key": serving.key,
    "next.crt": next?.cert ?? "",
    "next.key": next?.key ?? "",
  };
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text).toString("base64")]));
}

function unexpired(bundle: string): string {
  const kept = unexpiredIn(bundle, Date.now());
  return kept.length === certificatesIn(bundle).length ? bundle : kept.join("");
}
