// The variant in which cert-manager issues the certificates of the webhooks and the metrics.

import type { MetadataInput } from "../object/metadata.ts";
import type { OperatorDefinition } from "../operator/definition.ts";
import { defineKind } from "../resource/define-kind.ts";
import { servesWebhooks } from "../webhook/admission/hooks.ts";
import { webhookNames } from "../webhook/configurations.ts";
import { labelsOf, type Manifest, manifest } from "./manifest.ts";
import { metricsCertificateName, metricsHostOf } from "./monitoring/scraping.ts";
import type { Settings } from "./settings.ts";

const Issuer = defineKind({ group: "cert-manager.io", version: "v1", kind: "Issuer" });
const Certificate = defineKind({ group: "cert-manager.io", version: "v1", kind: "Certificate" });

/** Of the Certificate and of its Secret. */
export function servingCertificateName(operator: string): string {
  return `${operator}-serving-cert`;
}

/** Signed by an authority of its own. Were it self-signed, each renewal would fail requests until the pods saw it. */
export function certificatesFor(operator: OperatorDefinition, { namespace, metricsSecure }: Settings): Manifest[] {
  const hosts = new Map<string, string>();
  if (servesWebhooks(operator))
    hosts.set(servingCertificateName(operator.name), `${webhookNames(operator.name).service}.${namespace}.svc`);
  if (metricsSecure) hosts.set(metricsCertificateName(operator), metricsHostOf(operator, namespace));
  if (hosts.size === 0) return [];
  const named = (name: string): { metadata: MetadataInput } => ({
    metadata: { name, namespace, labels: labelsOf(operator) },
  });
  const [selfSigned, authority] = [`${operator.name}-selfsigned-issuer`, `${operator.name}-webhook-ca`];
  return [
    manifest(Issuer, { ...named(selfSigned), spec: { selfSigned: {} } }),
    manifest(Certificate, {
      ...named(authority),
      spec: {
        isCA: true,
        commonName: authority,
        secretName: authority,
        duration: "87600h",
        privateKey: { rotationPolicy: "Never" },
        issuerRef: { kind: "Issuer", name: selfSigned },
      },
    }),
    manifest(Issuer, { ...named(authority), spec: { ca: { secretName: authority } } }),
    ...[...hosts].map(([name, host]) =>
      manifest(Certificate, {
        ...named(name),
        spec: { secretName: name, dnsNames: [host], issuerRef: { kind: "Issuer", name: authority } },
      }),
    ),
  ];
}

/** Has cert-manager keep the `caBundle` of a webhook configuration, or of a CRD's conversion. */
export function withInjectedBundle({ kind, object }: Manifest, operator: string, namespace: string): Manifest {
  const certificate = `${namespace}/${servingCertificateName(operator)}`;
  const annotations = { ...object.metadata.annotations, "cert-manager.io/inject-ca-from": certificate };
  return { kind, object: { ...object, metadata: { ...object.metadata, annotations } } };
}
