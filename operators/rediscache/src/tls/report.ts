import { type AppliedCertificate, conditionOf } from "trimtab";
import { Pod } from "trimtab/kinds";
import type { Finding } from "../health.ts";
import { REMOUNT_ANNOTATION } from "../names.ts";
import type { Peer, PodContext } from "../observe.ts";
import type { RedisCache } from "../rediscache.ts";
import { judgeCertificate, judgePlaintext } from "./judge.ts";
import { memberOf } from "./mode.ts";

const REMINDER_MS = 10_000;
const FAULTS = /^(Certificate(Untrusted|Missing|Invalid|Expiring)|ImageWithoutTls)$/;

/** Sets the conditions, and returns what keeps the cache from being Ready. */
export function reportTls(
  cache: RedisCache,
  ctx: PodContext,
  certificate: AppliedCertificate | undefined,
  peers: readonly Peer[],
): Finding | undefined {
  const pods = peers.map(({ name, running, untrusted, served, pod }) => ({
    name,
    running,
    untrusted,
    served,
    mode: memberOf(pod).mode,
  }));
  const isRefused = cache.spec.tls?.allowPlaintext === false;
  const isAskedFor = isRefused || cache.spec.tls?.secretName !== undefined;
  const served = certificate
    ? judgeCertificate({ certificate, imageWithoutTls: ctx.status.imageWithoutTls, isAskedFor }, pods)
    : { status: false, reason: "NotApplied", message: "The certificate cannot be written. Ready says why." };
  const refused = judgePlaintext(isRefused, pods);
  ctx.condition("CertificateServed", served.status, served.reason, served.message);
  ctx.condition("PlaintextRefused", refused.status, refused.reason, refused.message);
  if (FAULTS.test(served.reason) && conditionOf(cache, "CertificateServed")?.reason !== served.reason)
    ctx.event(served.reason, served.message, "Warning");
  return [served, refused].find((verdict) => "blocks" in verdict && verdict.blocks);
}

/** Left alone, a kubelet takes over a minute to update a mounted Secret. It may not have it at the first reminder. */
export async function remindKubelets(ctx: PodContext, fingerprint: string, peers: readonly Peer[]): Promise<void> {
  const annotations = { [REMOUNT_ANNOTATION]: String(Math.floor(Date.now() / REMINDER_MS)) };
  for (const { name, pod, untrusted, served } of peers) {
    if (!untrusted && (!served || served.fingerprint === fingerprint)) continue;
    await ctx
      .patch(Pod, pod, { metadata: { annotations } })
      .catch((error: Error) => ctx.log.warn(`Could not annotate ${name}: ${error.message}`));
  }
}
