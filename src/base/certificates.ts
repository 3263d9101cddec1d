import { KeyObject, webcrypto } from "node:crypto";
import { isIP } from "node:net";

type X509 = typeof import("@peculiar/x509");

/** A certificate and its private key, as PEM. */
export interface Certificate {
  readonly cert: string;
  readonly key: string;
}

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
// A peer whose clock is a little behind must still accept a new certificate.
const CLOCK_SKEW_MS = 5 * 60_000;

/** A self-signed authority that signs serving certificates. */
export async function createAuthority(options: { name: string; validForMs: number }): Promise<Certificate> {
  const x509 = await loadX509();
  const keys = await generateKeys();
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name: [{ CN: [options.name] }],
    keys,
    signingAlgorithm: ALGORITHM,
    ...validity(options.validForMs),
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });
  return toPem(certificate.toString("pem"), keys.privateKey);
}

/** A serving certificate for `hosts`, each a DNS name or an IP address. */
export async function createServingCertificate(
  authority: Certificate,
  options: { hosts: readonly string[]; validForMs: number },
): Promise<Certificate> {
  const x509 = await loadX509();
  const keys = await generateKeys();
  const issuer = new x509.X509Certificate(authority.cert);
  const signingKey = x509.PemConverter.decodeFirst(authority.key);
  const certificate = await x509.X509CertificateGenerator.create({
    // A common name holds 64 characters at most, fewer than a Service's DNS name may have, and no client reads it.
    subject: "CN=trimtab-server",
    issuer: issuer.subjectName,
    publicKey: keys.publicKey,
    signingKey: await webcrypto.subtle.importKey("pkcs8", signingKey, ALGORITHM, false, ["sign"]),
    signingAlgorithm: ALGORITHM,
    ...validity(options.validForMs),
    extensions: [
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      new x509.SubjectAlternativeNameExtension(
        options.hosts.map((value) => ({ type: isIP(value) ? "ip" : "dns", value })),
      ),
      await x509.AuthorityKeyIdentifierExtension.create(issuer.publicKey),
    ],
  });
  return toPem(certificate.toString("pem"), keys.privateKey);
}

function generateKeys(): Promise<webcrypto.CryptoKeyPair> {
  return webcrypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
}

function validity(validForMs: number): { notBefore: Date; notAfter: Date } {
  return { notBefore: new Date(Date.now() - CLOCK_SKEW_MS), notAfter: new Date(Date.now() + validForMs) };
}

function toPem(cert: string, key: webcrypto.CryptoKey): Certificate {
  return { cert: `${cert}\n`, key: KeyObject.from(key).export({ type: "pkcs8", format: "pem" }).toString() };
}

/** Loaded on first use, so that an operator without webhooks does not pay for it at start. */
async function loadX509(): Promise<X509> {
  await import("reflect-metadata/lite");
  return import("@peculiar/x509");
}
