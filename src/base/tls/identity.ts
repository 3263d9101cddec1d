// Go's rules for a server's certificate, where they differ from those of Node and OpenSSL. OpenSSL verifies the chain.
import { X509Certificate } from "node:crypto";
import { isIP } from "node:net";
import type { DetailedPeerCertificate, PeerCertificate } from "node:tls";
import { isSigned } from "./chain.ts";

const HOST_NAME = /^\w[-\w]*(\.\w[-\w]*)*$/;
/** How the version field starts a certificate that may have extensions. */
const VERSION_3 = Buffer.of(0xa0, 3, 2, 1, 2);

/** Node's own check is not used even for addresses, since some of its releases match no IPv6 address. */
export function checkName(host: string, { raw, subjectaltname }: PeerCertificate): Error | undefined {
  // Node escapes any comma inside a name.
  const names =
    subjectaltname?.split(", ").flatMap((entry) => (entry.startsWith("DNS:") ? [entry.slice(4)] : [])) ?? [];
  if (isIP(host) ? new X509Certificate(raw).checkIP(host) : names.some((name) => covers(name, host))) return undefined;
  const holds = subjectaltname ? `it is for ${subjectaltname}` : "it has no subject alternative names";
  const reason = `does not match the name ${host}: ${holds}`;
  return Object.assign(new Error(`the certificate ${reason}`), { code: "ERR_TLS_CERT_ALTNAME_INVALID", reason });
}

function covers(name: string, host: string): boolean {
  const pattern = name.toLowerCase();
  if (pattern === host.toLowerCase() && pattern !== "*") return true;
  const relative = host.toLowerCase().replace(/\.$/, "");
  return HOST_NAME.test(relative) && (pattern === relative || pattern === relative.replace(/^[^.]+\./, "*."));
}

/**
 * OpenSSL lets a trusted certificate issue others if its key may sign them, though it does not say that it is a CA.
 * Node does not tell which chain OpenSSL took, so this looks for one that leads through authorities alone.
 */
export function checkIssuers(leaf: PeerCertificate, trusted: readonly X509Certificate[]): Error | undefined {
  const authorities = trusted.filter(({ ca, raw }) => ca || !raw.subarray(0, 16).includes(VERSION_3));
  if (authorities.length === trusted.length || trusted.some(({ raw }) => raw.equals(leaf.raw))) return undefined;
  const sent = new Set([leaf as DetailedPeerCertificate]);
  for (const { issuerCertificate } of sent) if (issuerCertificate) sent.add(issuerCertificate);
  const chain = [...sent].map(({ raw }) => new X509Certificate(raw));
  for (const [index, certificate] of chain.entries()) {
    if (authorities.some((authority) => isSigned(certificate, authority))) return undefined;
    const next = chain[index + 1];
    if (!next?.ca || !isSigned(certificate, next)) break;
  }
  return Object.assign(new Error("the certificate's issuer is not a certificate authority"), { code: "INVALID_CA" });
}
