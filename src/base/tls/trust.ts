// Whom a connection trusts. As in Go, any trusted certificate ends a chain: a root, an intermediate or the server's own.
import { X509Certificate } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { rootCertificates } from "node:tls";

/** Where Go looks on Linux. It reads the first of the bundles that exists, and all of the folders. */
const SYSTEM = {
  bundles: [
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/ssl/ca-bundle.pem",
    "/etc/pki/tls/cacert.pem",
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
    "/etc/ssl/cert.pem",
  ],
  folders: ["/etc/ssl/certs", "/etc/pki/tls/certs"],
};

const PEM = /(?<=^\ufeff?)-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/gm;

/** Each once. A damaged one is skipped, where Node would stop reading. */
export function certificatesIn(text: string): X509Certificate[] {
  const distinct = new Map(text.match(PEM)?.map((pem) => [pem.replace(/\s/g, ""), pem]));
  return [...distinct.values()].flatMap((pem) => unlessBroken(() => [new X509Certificate(pem)]));
}

/** Node's roots stand in only where the system has no bundle, as in the image node:24-slim. */
export function machineCertificates(env: NodeJS.ProcessEnv, system = SYSTEM): X509Certificate[] {
  const bundle = env.SSL_CERT_FILE || system.bundles.find((path) => existsSync(path));
  const folders = env.SSL_CERT_DIR ? env.SSL_CERT_DIR.split(delimiter) : system.folders;
  const inFolders = folders.flatMap((folder) =>
    unlessBroken(() => readdirSync(folder).map((name) => join(folder, name))),
  );
  const texts = [bundle, ...inFolders, env.NODE_EXTRA_CA_CERTS].flatMap((path) =>
    path ? unlessBroken(() => [readFileSync(path, "utf8")]) : [],
  );
  return certificatesIn([...texts, ...(bundle ? [] : rootCertificates)].join("\n"));
}

/** The certificates that share their subject with another, as when an authority's key is being replaced. */
export function namesakesIn(text: string): string[] {
  const bySubject = new Map<string, string[]>();
  for (const certificate of certificatesIn(text)) {
    const group = bySubject.get(certificate.subject) ?? [];
    group.push(certificate.toString());
    bySubject.set(certificate.subject, group);
  }
  return [...bySubject.values()].filter((group) => group.length > 1).flat();
}

function unlessBroken<Item>(read: () => Item[]): Item[] {
  try {
    return read();
  } catch {
    return [];
  }
}
