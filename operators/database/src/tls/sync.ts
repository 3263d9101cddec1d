// TLS for a Database in the cluster: what its pods mount, and then whether they have taken that up.
import { type AppliedCertificate, conditionOf } from "trimtab";
import { Pod } from "trimtab/kinds";
import { describe, podsOf } from "../in-cluster/members.ts";
import type { Endpoint, Note, Run } from "../provider.ts";
import { applyServerCertificate } from "./certificate.ts";
import { isBehind, judgeCertificate, judgePlaintext } from "./judge.ts";
import { CERTIFICATE_SERVED, PLAINTEXT_REFUSED, servesTls, TLS_REMOUNT_ANNOTATION } from "./names.ts";
import { type Policy, settlePolicy } from "./plaintext.ts";
import { servedBy } from "./served.ts";

const REMINDER_MS = 5000;

export interface Tls {
  readonly certificate: AppliedCertificate;
  readonly policy: Policy;
  /** For the pods' ConfigMap. scripts/tls.ts reads them. */
  readonly files: Readonly<Record<string, string>>;
  /** What clients are told. */
  readonly offer: Pick<Endpoint, "ca" | "plainUrls">;
}

export async function applyTls(run: Run): Promise<Tls> {
  const policy = await settlePolicy(run);
  const certificate = await applyServerCertificate(run);
  if (run.findings) run.findings.certificateExpires = certificate.expires;
  const old = (await podsOf(run.database, run.ctx)).filter((pod) => !servesTls(pod));
  const files = {
    plaintext: policy.allowsPlaintext ? "allowed\n" : "refused\n",
    "plaintext-peers": old.flatMap(({ status }) => (status?.podIP ? `${status.podIP}\n` : [])).join(""),
  };
  // node-postgres, which reads sslmode=require as a demand to verify, may be among the clients of the two older keys.
  const established = policy.predatesTls && policy.allowsPlaintext ? (["url", "jdbcUrl"] as const) : [];
  const plainUrls = old.length > 0 ? (["url", "jdbcUrl", "nodeUrl"] as const) : established;
  return { certificate, policy, files, offer: { ca: certificate.ca, plainUrls } };
}

/** Sets the conditions, and returns what keeps the Database from being Ready. */
export async function reportTls(run: Run, { certificate, policy }: Tls, password: string): Promise<Note | undefined> {
  const { database, ctx } = run;
  if (ctx.plan) return undefined;
  const running = (await podsOf(database, ctx)).filter((pod) => {
    const { ready, terminating } = describe(pod, database.spec.engine);
    return ready && !terminating;
  });
  const servers = await Promise.all(
    running.map(async (pod) => {
      const served = await servedBy(run, pod, password);
      if (isBehind(served, certificate.fingerprint, policy)) await remind(run, pod);
      if (served.is === "silent") ctx.requeueAfter("10s");
      return served;
    }),
  );
  const served = judgeCertificate(certificate, servers);
  const refused = judgePlaintext(policy, database.spec.tls?.allowPlaintext !== undefined, servers);
  ctx.condition(CERTIFICATE_SERVED, served.status, served.reason, served.message);
  ctx.condition(PLAINTEXT_REFUSED, refused.status, refused.reason, refused.message);
  const isFault = /^Certificate(Untrusted|Missing|Invalid|Expiring)$/.test(served.reason);
  if (isFault && conditionOf(database, CERTIFICATE_SERVED)?.reason !== served.reason)
    ctx.event(served.reason, served.message, "Warning");
  const blocking = [served, refused].find(({ blocks }) => blocks);
  return blocking && { reason: blocking.reason, message: blocking.message };
}

/** Left alone, a kubelet takes over a minute. It may not have the new files at the first reminder. */
async function remind({ ctx }: Run, pod: Pod): Promise<void> {
  const annotations = { [TLS_REMOUNT_ANNOTATION]: String(Math.floor(Date.now() / REMINDER_MS)) };
  await ctx.patch(Pod, pod, { metadata: { annotations } });
  ctx.requeueAfter("2s");
}
