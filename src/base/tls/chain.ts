// What can be told from certificates at rest, with no connection.
import { createPrivateKey, X509Certificate } from "node:crypto";
import type { Certificate } from "../certificates.ts";
import { certificatesIn } from "./trust.ts";

export function expiryOf(certificate: X509Certificate): number {
  return Date.parse(certificate.validTo);
}

export function unexpiredIn(text: string, now: number): X509Certificate[] {
  return certificatesIn(text).filter((certificate) => expiryOf(certificate) > now);
}

/** Throws, saying why, unless a client could accept the pair now. */
export function checkedPair({ cert, key }: Certificate, now: number = Date.now()): X509Certificate {
  const parsed = new X509Certificate(cert);
  if (!parsed.checkPrivateKey(createPrivateKey(key))) throw new Error("the key does not belong to the certificate");
  if (expiryOf(parsed) <= now) throw new Error(`the certificate expired on ${parsed.validTo}`);
  return parsed;
}

export function isUsable(pair: Certificate, now: number = Date.now()): boolean {
  try {
    return Boolean(checkedPair(pair, now));
  } catch {
    return false;
  }
}

/** Whether the first certificate in `cert` leads to this authority, by way of those that follow it. */
export function leadsTo(cert: string, authority: X509Certificate, now: number): boolean {
  const [first, ...others] = certificatesIn(cert);
  const issuers = others.filter((other) => other.ca && expiryOf(other) > now);
  const reached = new Set(first && [first]);
  for (const certificate of reached) {
    if (certificate.raw.equals(authority.raw) || isSigned(certificate, authority)) return true;
    for (const issuer of issuers) if (isSigned(certificate, issuer)) reached.add(issuer);
  }
  return false;
}

export function isSigned(certificate: X509Certificate, issuer: X509Certificate): boolean {
  return certificate.checkIssued(issuer) && certificate.verify(issuer.publicKey);
}

/** An IPv6 address is spelled out in a certificate, and short in a URL. */
export function hostsOf({ subjectAltName = "" }: X509Certificate): string[] {
  return subjectAltName
    .split(", ")
    .map((name) => name.slice(name.indexOf(":") + 1))
    .map((host) => (host.includes(":") ? new URL(`https://[${host}]`).hostname.slice(1, -1) : host));
}
