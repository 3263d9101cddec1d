// The two conditions, from what was asked for and what the servers were seen to do.
import type { AppliedCertificate } from "trimtab";
import type { Finding } from "../health.ts";
import type { Served } from "./handshake.ts";
import type { TlsMode } from "./mode.ts";

export interface Verdict extends Finding {
  readonly status: boolean | "Unknown";
  /** Clients may fail, or the spec is not carried out, so the cache is not Ready. */
  readonly blocks?: boolean;
}

export interface Sighting {
  readonly name: string;
  readonly mode: TlsMode;
  readonly running: boolean;
  readonly untrusted?: boolean;
  readonly served?: Served;
}

interface Wish {
  readonly certificate: AppliedCertificate;
  readonly imageWithoutTls: string | undefined;
  /** Whether the spec says anything that needs TLS. */
  readonly isAskedFor: boolean;
}

export function judgeCertificate(
  { certificate, imageWithoutTls, isAskedFor }: Wish,
  pods: readonly Sighting[],
): Verdict {
  const { problem, fingerprint, expires } = certificate;
  if (imageWithoutTls) {
    const message = `The Redis of ${imageWithoutTls} was built without TLS. Change spec.version or spec.imageRepository.`;
    return { status: false, reason: "ImageWithoutTls", message, blocks: isAskedFor };
  }
  const untrusted = namesOf(pods.filter((pod) => pod.untrusted));
  if (untrusted) {
    const message = `The certificate of ${untrusted} has expired, or ca.crt does not vouch for it. A new one is on its way.`;
    return { status: false, reason: "CertificateUntrusted", message, blocks: true };
  }
  if (problem) return { status: false, ...problem, blocks: problem.reason !== "CertificateExpiring" };
  const old = namesOf(pods.filter(({ mode }) => mode === "off"));
  if (old) {
    const way = pods.length === 1 ? " An only pod is not restarted for that: delete it, or add a replica." : "";
    const message = `TLS starts when ${old} is replaced.${way}`;
    return { status: false, reason: "AwaitingRestart", message, blocks: isAskedFor };
  }
  const behind = namesOf(pods.filter(({ served }) => served && served.fingerprint !== fingerprint));
  if (behind)
    return { status: false, reason: "Reloading", message: `The new certificate has not reached ${behind} yet.` };
  const silent = namesOf(pods.filter(({ running, served }) => running && !served));
  if (silent || !pods.some(({ served }) => served))
    return { status: "Unknown", reason: "NotObserved", message: `There is no answer from ${silent || "any pod"}.` };
  const message = `Every running pod serves the certificate ${fingerprint}, which expires at ${expires.toISOString()}.`;
  return { status: true, reason: "Served", message };
}

export function judgePlaintext(isRefused: boolean, pods: readonly Sighting[]): Verdict {
  const behind = namesOf(pods.filter(({ mode }) => (mode === "required") !== isRefused));
  if (behind) {
    const message = `Connections without TLS are still ${isRefused ? "accepted" : "refused"} by ${behind}.`;
    return { status: false, reason: "Applying", message, blocks: true };
  }
  if (isRefused) return { status: true, reason: "Refused", message: "Every connection must use TLS." };
  const message = "Clients may connect without TLS. To refuse that, set spec.tls.allowPlaintext to false.";
  return { status: false, reason: "Allowed", message };
}

function namesOf(pods: readonly Sighting[]): string {
  return pods.map(({ name }) => name).join(", ");
}
