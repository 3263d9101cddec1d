import { createPrivateKey, KeyObject, webcrypto } from "node:crypto";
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

interface Validity {
  readonly validForMs: number;
  readonly now?: number;
}

/** A self-signed authority that signs serving certificates. */
export async function createAuthority(
  options: Validity & { name: string; signsAuthorities?: boolean },
): Promise<Certificate> {
  const x509 = await loadX509();
  const keys = await generateKeys();
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name: [{ CN: [options.name] }],
    keys,
    signingAlgorithm: ALGORITHM,
    ...validity(options),
    extensions: [
      new x509.BasicConstraintsExtension(true, options.signsAuthorities ? undefined : 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });
  return toPem(certificate.toString("pem"), keys.privateKey);
}

/** A serving certificate for `hosts`, each a DNS name or an IP address. */
export async function createServingCertificate(
  authority: Certificate,
  options: Validity & { hosts: readonly string[] },
): Promise<Certificate> {
  const x509 = await loadX509();
  const keys = await generateKeys();
  const issuer = new x509.X509Certificate(authority.cert);
  const certificate = await x509.X509CertificateGenerator.create({
    // A common name holds 64 characters at most, fewer than a Service's DNS name may have, and no client reads it.
    subject: "CN=trimtab-server",
    issuer: issuer.subjectName,
    publicKey: keys.publicKey,
    signingKey: await signingKeyOf(authority),
    signingAlgorithm: ALGORITHM,
    ...validity(options),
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

/** The certificate of `successor` as `authority` signs it, which lets those who trust only `authority` trust both. */
export async function crossSign(authority: Certificate, successor: string, now: number): Promise<string> {
  const x509 = await loadX509();
  const [issuer, subject] = [new x509.X509Certificate(authority.cert), new x509.X509Certificate(successor)];
  const certificate = await x509.X509CertificateGenerator.create({
    subject: subject.subjectName,
    issuer: issuer.subjectName,
    publicKey: subject.publicKey,
    signingKey: await signingKeyOf(authority),
    signingAlgorithm: ALGORITHM,
    ...validity({ now, validForMs: issuer.notAfter.getTime() - now }),
    extensions: [...subject.extensions, await x509.AuthorityKeyIdentifierExtension.create(issuer.publicKey)],
  });
  return `${certificate.toString("pem")}\n`;
}

function signingKeyOf({ key }: Certificate): Promise<webcrypto.CryptoKey> {
  const der = createPrivateKey(key).export({ type: "pkcs8", format: "der" });
  return webcrypto.subtle.importKey("pkcs8", der, ALGORITHM, false, ["sign"]);
}

function generateKeys(): Promise<webcrypto.CryptoKeyPair> {
  return webcrypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
}

function validity({ validForMs, now = Date.now() }: Validity): { notBefore: Date; notAfter: Date } {
  return { notBefore: new Date(now - CLOCK_SKEW_MS), notAfter: new Date(now + validForMs) };
}

function toPem(cert: string, key: webcrypto.CryptoKey): Certificate {
  return { cert: `${cert}\n`, key: KeyObject.from(key).export({ type: "pkcs8", format: "pem" }).toString() };
}

/** Loaded on first use, so that an operator pays for it only when it makes a certificate. */
async function loadX509(): Promise<X509> {
  await import("reflect-metadata/lite");
  return import("@peculiar/x509");
}
