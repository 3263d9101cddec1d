// The two conditions, from what was asked for and what the servers were seen to do.
import type { AppliedCertificate } from "trimtab";
import type { Note } from "../provider.ts";
import type { Policy } from "./plaintext.ts";
import type { Served } from "./served.ts";

export interface Finding extends Note {
  readonly status: boolean | "Unknown";
  /** The spec is not carried out yet, so the Database is not Ready. */
  readonly blocks?: boolean;
}

export function judgeCertificate(wanted: AppliedCertificate, servers: readonly Served[]): Finding {
  const { problem, fingerprint, expires } = wanted;
  const [untrusted, old] = [podsThatAre("untrusted", servers), podsThatAre("withoutTls", servers)];
  if (untrusted) {
    const message = `The certificate of ${untrusted} has expired, or ca.crt does not vouch for it. A new one is on its way.`;
    return { status: false, reason: "CertificateUntrusted", message, blocks: true };
  }
  if (problem) return { status: false, ...problem, blocks: problem.reason !== "CertificateExpiring" };
  if (old) return { status: false, reason: "AwaitingRestart", message: `TLS starts with a restart of ${old}.` };
  const behind = namesOf(servers.filter((each) => each.is === "verified" && each.fingerprint !== fingerprint));
  if (behind)
    return { status: false, reason: "Reloading", message: `The new certificate has not reached ${behind} yet.` };
  const message = `Every running server has the certificate ${fingerprint}, which expires at ${expires.toISOString()}.`;
  return doubtOf(servers) ?? { status: true, reason: "Served", message };
}

export function judgePlaintext(policy: Policy, isInSpec: boolean, servers: readonly Served[]): Finding {
  const behind = namesOf(servers.filter((each) => differs(each, policy)));
  if (behind) {
    const message = `Connections without TLS are still ${policy.allowsPlaintext ? "refused" : "accepted"} by ${behind}.`;
    return { status: false, reason: "Applying", message, blocks: true };
  }
  if (!policy.allowsPlaintext)
    return doubtOf(servers) ?? { status: true, reason: "Refused", message: "Every new connection must use TLS." };
  if (isInSpec) return { status: false, reason: "Allowed", message: "spec.tls.allowPlaintext is true." };
  const message =
    "This Database is older than the operator's TLS, so it still accepts connections without it. " +
    "When all of its clients use TLS, set spec.tls.allowPlaintext to false.";
  return { status: false, reason: "PredatesTls", message };
}

/** Whether its pod has yet to read the files. */
export function isBehind(server: Served, fingerprint: string, policy: Policy): boolean {
  if (server.is !== "verified") return server.is === "untrusted";
  return server.fingerprint !== fingerprint || differs(server, policy);
}

function differs(server: Served, { allowsPlaintext }: Policy): boolean {
  if (server.is === "withoutTls") return !allowsPlaintext;
  return server.is === "verified" && server.allowsPlaintext !== allowsPlaintext;
}

function doubtOf(servers: readonly Served[]): Finding | undefined {
  if (servers.length === 0) return { status: "Unknown", reason: "NoServer", message: "No server is running." };
  const silent = podsThatAre("silent", servers);
  return silent ? { status: "Unknown", reason: "NoAnswer", message: `There is no answer from ${silent}.` } : undefined;
}

function podsThatAre(state: Served["is"], servers: readonly Served[]): string {
  return namesOf(servers.filter(({ is }) => is === state));
}

function namesOf(servers: readonly Served[]): string {
  return servers
    .map(({ pod }) => pod)
    .sort()
    .join(", ");
}
