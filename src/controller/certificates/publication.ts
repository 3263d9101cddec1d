// Which certificate servers get, and which authorities clients get, while one gives way to another:
// 1. The new authority joins the bundle.
// 2. Its certificate is served: at once if clients can verify it already, or else when they have had time to read that.
// 3. The old authority leaves the bundle, when the servers have had time to read theirs.
import type { X509Certificate } from "node:crypto";
import type { Certificate } from "../../base/certificates.ts";
import { leadsTo } from "../../base/tls/chain.ts";

/** A kubelet takes over a minute to update a mounted Secret, and an operator may first have to copy it. */
export const SETTLING_MS = 3 * 60_000;
export const OVERLAP_MS = 24 * 3_600_000;

export interface Trusted {
  readonly served: Certificate;
  readonly authorities: readonly X509Certificate[];
}

export interface Publication extends Trusted {
  /** When step 1 or 2 was last taken, until step 3 is. */
  readonly changedAt?: number;
}

export function publicationOf(stored: Publication | undefined, wanted: Trusted, now: number): Publication {
  if (!stored) return wanted;
  const added = wanted.authorities.filter(({ raw }) => !stored.authorities.some((known) => known.raw.equals(raw)));
  const authorities = [...stored.authorities, ...added];
  const changedAt = added.length > 0 ? now : (stored.changedAt ?? now);
  const isVerifiable = stored.authorities.every(
    (authority) => !leadsTo(stored.served.cert, authority, now) || leadsTo(wanted.served.cert, authority, now),
  );
  if (!isVerifiable) {
    const isSettled = now - changedAt >= SETTLING_MS;
    return isSettled ? { ...wanted, authorities, changedAt: now } : { ...stored, authorities, changedAt };
  }
  const hasFormer = authorities.length > wanted.authorities.length;
  return hasFormer && now - changedAt < OVERLAP_MS ? { ...wanted, authorities, changedAt } : wanted;
}
