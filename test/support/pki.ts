// Certificates of any shape, including those that no sound authority would issue.
import "reflect-metadata/lite";
import { KeyObject, randomUUID, webcrypto } from "node:crypto";
import { isIP } from "node:net";
import * as x509 from "@peculiar/x509";

export interface Issued {
  readonly cert: string;
  readonly key: string;
  readonly subject: string;
  readonly keys: webcrypto.CryptoKeyPair;
}

export interface Shape {
  /** It signs itself by default. */
  readonly by?: Issued;
  readonly subject?: string;
  readonly names?: string[];
  readonly ca?: boolean;
  readonly pathLength?: number;
  readonly expired?: boolean;
  /** An hour by default. */
  readonly validForMs?: number;
  readonly hash?: string;
  readonly keys?: webcrypto.CryptoKeyPair;
  readonly extensions?: x509.Extension[];
}

export { x509 };

export async function issue(shape: Shape): Promise<Issued> {
  const { by, subject = `CN=${randomUUID()}`, names, ca, pathLength, expired, hash = "SHA-256" } = shape;
  const algorithm = { name: "ECDSA", namedCurve: "P-256", hash };
  const keys = shape.keys ?? (await webcrypto.subtle.generateKey(algorithm, true, ["sign", "verify"]));
  const altNames = names?.map((value) => ({ type: isIP(value) ? "ip" : "dns", value }) as const);
  const certificate = await x509.X509CertificateGenerator.create({
    subject,
    issuer: by?.subject ?? subject,
    publicKey: keys.publicKey,
    signingKey: (by?.keys ?? keys).privateKey,
    signingAlgorithm: algorithm,
    notBefore: new Date(Date.now() - 7_200_000),
    notAfter: new Date(Date.now() + (expired ? -3_600_000 : (shape.validForMs ?? 3_600_000))),
    extensions: [
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
      ...(ca === undefined ? [] : [new x509.BasicConstraintsExtension(ca, pathLength, true)]),
      ...(altNames ? [new x509.SubjectAlternativeNameExtension(altNames)] : []),
      ...(shape.extensions ?? []),
    ],
  });
  const key = KeyObject.from(keys.privateKey).export({ type: "pkcs8", format: "pem" }).toString();
  return { cert: `${certificate.toString("pem")}\n`, key, subject, keys };
}
