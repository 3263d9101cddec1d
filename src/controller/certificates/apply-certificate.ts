import { X509Certificate } from "node:crypto";
import type { Certificate } from "../../base/certificates.ts";
import { type Duration, milliseconds } from "../../base/duration.ts";
import { messageOf } from "../../base/errors.ts";
import { expiryOf, isUsable, leadsTo, unexpiredIn } from "../../base/tls/chain.ts";
import { Secret } from "../../kinds/core.ts";
import { secretValue } from "../../kinds/values.ts";
import type { Kind } from "../../object/kind.ts";
import type { Context, Lifetime } from "../context.ts";
import { TerminalError } from "../outcome.ts";
import { type Authority, certificateFrom, isCurrent, isFrom, pemOf, shareLeftOf, successorOf } from "./authority.ts";
import { type Publication, publicationOf, SETTLING_MS, type Trusted } from "./publication.ts";
import { suppliedIn } from "./supplied.ts";

const CHANGED_ANNOTATION = "trimtab.dev/authorities-changed";

type Ctx = Pick<Context<Kind, { owns: typeof Secret }>, "get" | "apply" | "retain" | "now" | "requeueAfter">;

/** What `applyCertificate` makes. */
export interface CertificateOptions {
  /** The Secret for servers to mount, with `tls.crt`, `tls.key` and `ca.crt`. The authority is kept in `NAME-ca`. */
  readonly name: string;
  /** The DNS names or addresses that clients are told to use. A certificate from `from` must cover them all. */
  readonly hosts: readonly string[];
  /** More names for a certificate that is made here, such as a Service's short ones. */
  readonly aliases?: readonly string[];
  /** A user's Secret with the same three keys, to be checked and served instead. It needs `Secret` under `reads`. */
  readonly from?: string;
  /** Each new value replaces the authority once. Pass on an annotation, so that users can ask for that. */
  readonly rotate?: string;
  /** Leaves a replaced authority in `ca.crt`, for clients that must trust the far end of the chain that they are sent. */
  readonly keepFormer?: boolean;
  /** The life of a certificate, which is renewed when a third is left. The default is 90 days. */
  readonly validFor?: Duration;
  /** The same for the authority. The default is 3,650 days. */
  readonly authorityValidFor?: Duration;
  /** The labels of both Secrets. */
  readonly labels?: Readonly<Record<string, string>>;
  /** How long both Secrets stay, as for `ctx.apply`. */
  readonly lifetime?: Lifetime;
}

/** What servers serve and clients trust after `applyCertificate`. */
export interface AppliedCertificate {
  /** The authorities that clients must trust, as PEM. */
  readonly ca: string;
  /** The SHA-256 fingerprint of the certificate, as Node gives it for a peer. It tells when a server must reload. */
  readonly fingerprint: string;
  /** When the certificate expires. */
  readonly expires: Date;
  /** Set while the certificate is not the one that was asked for, or a user's is about to expire. Show it in a condition. */
  readonly problem?: { readonly reason: string; readonly message: string };
}

/** What a call came to. It holds until `until`, unless one of its `inputs` changes. */
interface Conclusion {
  readonly inputs: string;
  readonly until: number;
  readonly served: Certificate;
  readonly changedAt: number | undefined;
  readonly result: AppliedCertificate;
}

// To parse and verify the certificates takes milliseconds, which is too much for a controller that polls.
const conclusions = new WeakMap<Secret, Conclusion>();

/** Keeps a server's certificate in a Secret, and renews or replaces it so that no client fails to verify it. */
export async function applyCertificate(ctx: Ctx, options: CertificateOptions): Promise<AppliedCertificate> {
  const { name, from, labels, lifetime } = options;
  if (from === name || from === `${name}-ca`)
    throw new TerminalError(
      "CertificateInvalid",
      `The operator needs the name ${from} for a Secret of its own. Put the certificate in a Secret of another name.`,
    );
  const now = ctx.now().getTime();
  const secret = await ctx.get(Secret, name);
  ctx.retain(Secret, `${name}-ca`);

  const others = [await ctx.get(Secret, `${name}-ca`), from ? await ctx.get(Secret, from) : undefined];
  const inputs = JSON.stringify([options, others.map((other) => other?.metadata.resourceVersion)]);
  const known = secret && conclusions.get(secret);
  const conclusion =
    known?.inputs === inputs && now < known.until ? known : { inputs, ...(await conclude(ctx, options, secret, now)) };

  const { served, changedAt } = conclusion;
  const annotations = changedAt ? { [CHANGED_ANNOTATION]: new Date(changedAt).toISOString() } : undefined;
  const stringData = { "tls.crt": served.cert, "tls.key": served.key, "ca.crt": conclusion.result.ca };
  const metadata = { name, labels, annotations };
  const applied = await ctx.apply(Secret, { metadata, type: "kubernetes.io/tls", stringData }, { lifetime });
  if (applied.metadata.resourceVersion === secret?.metadata.resourceVersion) conclusions.set(secret, conclusion);
  ctx.requeueAfter(conclusion.until - now);
  return conclusion.result;
}

async function conclude(
  ctx: Ctx,
  options: CertificateOptions,
  secret: Secret | undefined,
  now: number,
): Promise<Omit<Conclusion, "inputs">> {
  const { name, from } = options;
  const stored = publicationIn(secret, now);
  const { supplied, problem } = from ? await readSupplied(ctx, from, options.hosts, now) : {};
  const isKept = problem && stored && !(await isOwn(ctx, name, stored.served, now));
  const wanted = supplied ?? (isKept ? stored : await issue(ctx, options, stored?.served, now));
  const { served, authorities, changedAt } = publicationOf(stored, wanted, now);

  const leaf = new X509Certificate(served.cert);
  const switchAt = served === wanted.served ? undefined : (changedAt ?? now) + SETTLING_MS;
  return {
    until: switchAt ?? now + Math.min(3_600_000, Math.max(1000, (expiryOf(leaf) - now) / 10)),
    served,
    changedAt,
    result: {
      ca: pemOf(authorities),
      fingerprint: leaf.fingerprint256,
      expires: new Date(expiryOf(leaf)),
      problem: problem ?? (switchAt ? changing(switchAt) : supplied && expiring(leaf, from, now)),
    },
  };
}

type Problem = AppliedCertificate["problem"];

function changing(switchAt: number): Problem {
  const message = `Clients are given a new authority in ca.crt. Its certificate is served from ${new Date(switchAt).toISOString()}.`;
  return { reason: "CertificateChanging", message };
}

function expiring(leaf: X509Certificate, from: string | undefined, now: number): Problem {
  const message = `The certificate in the Secret ${from} expires on ${leaf.validTo}. Renew it.`;
  return shareLeftOf(leaf, now) < 0.1 ? { reason: "CertificateExpiring", message } : undefined;
}

async function readSupplied(
  ctx: Ctx,
  from: string,
  hosts: readonly string[],
  now: number,
): Promise<{ supplied?: Trusted; problem?: Problem }> {
  const secret = await ctx.get(Secret, from);
  if (!secret) return { problem: { reason: "CertificateMissing", message: `The Secret ${from} does not exist.` } };
  try {
    return { supplied: await suppliedIn(secret, hosts, now) };
  } catch (error) {
    const message = `The Secret ${from} cannot be used, because ${messageOf(error)}.`;
    return { problem: { reason: "CertificateInvalid", message } };
  }
}

async function isOwn(ctx: Ctx, name: string, served: Certificate, now: number): Promise<boolean> {
  const authority = authorityIn(await ctx.get(Secret, `${name}-ca`));
  return authority !== undefined && isFrom(authority, served, now);
}

async function issue(
  ctx: Ctx,
  options: CertificateOptions,
  served: Certificate | undefined,
  now: number,
): Promise<Trusted> {
  const authority = await applyAuthority(ctx, options, now);
  const hosts = [...new Set([...options.hosts, ...(options.aliases ?? [])])];
  const validForMs = milliseconds(options.validFor ?? "90d");
  return {
    served: await certificateFrom(authority, served, { hosts, validForMs, now }),
    authorities: unexpiredIn((options.keepFormer ? authority.former : "") + authority.cert, now),
  };
}

async function applyAuthority(ctx: Ctx, options: CertificateOptions, now: number): Promise<Authority> {
  const name = `${options.name}-ca`;
  const validForMs = milliseconds(options.authorityValidFor ?? "3650d");
  const wish = { name: options.name, validForMs, request: options.rotate };
  const cached = authorityIn(await ctx.get(Secret, name));
  // A cache that lags must not cost the key of an authority that clients already trust.
  const stored = isCurrent(cached, wish, now) ? cached : authorityIn(await ctx.get(Secret, name, { live: true }));
  const authority = isCurrent(stored, wish, now) ? stored : await successorOf(stored, wish, now);
  const { cert, key, links, former, request } = authority;
  const stringData = { "tls.crt": cert, "tls.key": key, "links.crt": links, "former.crt": former, request };
  await ctx.apply(Secret, { metadata: { name, labels: options.labels }, stringData }, { lifetime: options.lifetime });
  return authority;
}

function pairIn(secret: Secret | undefined): Certificate {
  return { cert: secretValue(secret, "tls.crt") ?? "", key: secretValue(secret, "tls.key") ?? "" };
}

function authorityIn(secret: Secret | undefined): Authority | undefined {
  const [links = "", former = "", request = ""] = ["links.crt", "former.crt", "request"].map((key) =>
    secretValue(secret, key),
  );
  return secret && { ...pairIn(secret), links, former, request };
}

/** Undefined if no client could verify what it holds, so that nothing is lost by replacing it at once. */
function publicationIn(secret: Secret | undefined, now: number): Publication | undefined {
  const served = pairIn(secret);
  const authorities = unexpiredIn(secretValue(secret, "ca.crt") ?? "", now);
  if (!isUsable(served, now) || !authorities.some((authority) => leadsTo(served.cert, authority, now)))
    return undefined;
  return {
    served,
    authorities,
    changedAt: Date.parse(secret?.metadata.annotations?.[CHANGED_ANNOTATION] ?? "") || undefined,
  };
}
