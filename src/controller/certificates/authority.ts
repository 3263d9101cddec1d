// A resource's own certificate authority. Its successor is signed by it too, and servers send that signature along, so a
// client that read the old authority once and never again still verifies them.
import { randomBytes, X509Certificate } from "node:crypto";
import { type Certificate, createAuthority, createServingCertificate, crossSign } from "../../base/certificates.ts";
import { expiryOf, hostsOf, isUsable, leadsTo, unexpiredIn } from "../../base/tls/chain.ts";

/** Clients limit the length of a chain: Java to ten certificates, and to five between its ends. */
const MOST_LINKS = 4;
/** Some clients refuse a chain with an expired link, even one that they do not need. So it leaves in good time. */
const LINK_MARGIN_MS = 2 * 3_600_000;

export interface Authority extends Certificate {
  /** This authority as its predecessor signed it, and so on back. */
  readonly links: string;
  /** The predecessors' own certificates, oldest first. */
  readonly former: string;
  /** The last request for a rotation that was carried out. */
  readonly request: string;
}

export interface AuthorityWish {
  readonly name: string;
  readonly validForMs: number;
  readonly request: string | undefined;
}

export function isCurrent(stored: Authority | undefined, { request }: AuthorityWish, now: number): stored is Authority {
  if (!stored || !isUsable(stored, now)) return false;
  return !isDue(new X509Certificate(stored.cert), now) && (!request || request === stored.request);
}

export async function successorOf(stored: Authority | undefined, wish: AuthorityWish, now: number): Promise<Authority> {
  // Clients find an issuer by its name, so no two share one.
  const name = `${wish.name.slice(0, 55)} ${randomBytes(4).toString("hex")}`;
  const created = await createAuthority({ name, validForMs: wish.validForMs, now, signsAuthorities: true });
  const request = wish.request ?? "";
  if (!stored || !isUsable(stored, now)) return { ...created, links: "", former: "", request };
  const links = unexpiredIn((await crossSign(stored, created.cert, now)) + stored.links, now).slice(0, MOST_LINKS);
  const former = unexpiredIn(stored.former + stored.cert, now).slice(-MOST_LINKS);
  return { ...created, links: pemOf(links), former: pemOf(former), request };
}

/** `served` itself, for as long as it will do. */
export async function certificateFrom(
  authority: Authority,
  served: Certificate | undefined,
  options: { hosts: readonly string[]; validForMs: number; now: number },
): Promise<Certificate> {
  const { hosts, now } = options;
  const links = pemOf(unexpiredIn(authority.links, now + LINK_MARGIN_MS));
  const leaf = served && new X509Certificate(served.cert);
  if (served && leaf && isFrom(authority, served, now) && !isDue(leaf, now)) {
    const named = hostsOf(leaf);
    if (hosts.every((host) => named.includes(host))) return { cert: pemOf([leaf]) + links, key: served.key };
  }
  const { cert, key } = await createServingCertificate(authority, options);
  return { cert: pemOf([new X509Certificate(cert)]) + links, key };
}

export function isFrom(authority: Authority, served: Certificate, now: number): boolean {
  return isUsable(authority, now) && leadsTo(served.cert, new X509Certificate(authority.cert), now);
}

export function pemOf(certificates: readonly X509Certificate[]): string {
  return certificates.join("");
}

export function shareLeftOf(certificate: X509Certificate, now: number): number {
  const end = expiryOf(certificate);
  return (end - now) / (end - Date.parse(certificate.validFrom));
}

function isDue(certificate: X509Certificate, now: number): boolean {
  return shareLeftOf(certificate, now) < 1 / 3;
}
