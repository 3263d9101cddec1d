import { type AppliedCertificate, applyCertificate } from "trimtab";
import { Secret, StatefulSet } from "trimtab/kinds";
import { labelsOf } from "../names.ts";
import type { Note, Run } from "../provider.ts";
import { ROTATE_ANNOTATION, tlsSecretOf } from "./names.ts";

/** Like the password, the authority is kept for as long as the data is, so that clients go on trusting it. */
export function applyServerCertificate({ database, ctx }: Run): Promise<AppliedCertificate> {
  const { name, namespace, annotations } = database.metadata;
  const services = database.spec.engine === "postgres" ? [name, `${name}-read`] : [name];
  const hosts = services.map((service) => `${service}.${namespace}.svc`);
  return applyCertificate(ctx, {
    name: tlsSecretOf(database),
    hosts,
    aliases: [
      ...services.flatMap((service) => [service, `${service}.${namespace}`]),
      ...hosts.map((host) => `${host}.${ctx.clusterDomain}`),
    ],
    from: database.spec.tls?.secretName,
    rotate: annotations?.[ROTATE_ANNOTATION],
    // Connector/J checks a chain from its far end, and fails unless it trusts the oldest authority there.
    keepFormer: database.spec.engine === "mysql",
    labels: labelsOf(database),
    lifetime: "kept",
  });
}

/** A new server waits for a certificate that is still being issued, so that no client learns to trust a stand-in. */
export async function awaitedCertificate({ database, ctx }: Run): Promise<Note | undefined> {
  const name = database.spec.tls?.secretName;
  if (!name || (await ctx.get(StatefulSet, database.metadata.name)) || (await ctx.get(Secret, name))) return undefined;
  return { reason: "CertificateMissing", message: `The Secret ${name} does not exist.` };
}
