import type { Pod } from "trimtab/kinds";
import type { Database } from "../database.ts";

/** On a Database: each new value replaces its certificate authority once. */
export const ROTATE_ANNOTATION = "db.example.com/rotate-ca";
/** On a Database, its claims and its retained volumes: the data has had TLS from its start. */
export const TLS_BY_DEFAULT_ANNOTATION = "db.example.com/tls-by-default";
/** On a pod, from its template: it mounts the certificate. */
export const TLS_ANNOTATION = "db.example.com/tls";
/** On a pod: any change makes the kubelet refresh its mounted certificate. */
export const TLS_REMOUNT_ANNOTATION = "db.example.com/tls-remount";

export const CERTIFICATE_SERVED = "CertificateServed";
export const PLAINTEXT_REFUSED = "PlaintextRefused";

export function tlsSecretOf({ metadata }: Database): string {
  return `${metadata.name}-tls`;
}

/** The pod decides this, and never its server's answer, which anyone on the network could forge. */
export function servesTls({ metadata }: Pod): boolean {
  return metadata.annotations?.[TLS_ANNOTATION] === "true";
}
