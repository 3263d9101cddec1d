// The certificate and the pods' mode, which a run settles before it applies the other children or dials a pod.
import { type AppliedCertificate, applyCertificate, type Context } from "trimtab";
import { type Pod, Secret, StatefulSet, secretValue } from "trimtab/kinds";
import { hostOf, labelsOf, ROTATE_ANNOTATION, tlsSecretOf } from "../names.ts";
import { podsOf } from "../observe.ts";
import type { RedisCache } from "../rediscache.ts";
import { foundNoTls, memberOf, modeFor, type Tls, type TlsMode } from "./mode.ts";

type Ctx = Context<typeof RedisCache, { owns: typeof Secret | typeof StatefulSet; writes: typeof Pod }>;

/** A new cache waits for a certificate that is still being issued, so that no client learns to trust a stand-in. */
export async function awaitsCertificate({ metadata, spec }: RedisCache, ctx: Ctx): Promise<boolean> {
  const name = spec.tls?.secretName;
  if (name === undefined || ctx.status.replication) return false;
  return !(await ctx.get(Secret, name)) && !(await ctx.get(StatefulSet, metadata.name));
}

export async function settleTls(cache: RedisCache, ctx: Ctx, image: string): Promise<Tls> {
  const { name } = cache.metadata;
  const host = hostOf(cache, "master");
  const pods = await podsOf(cache, ctx);
  const members = pods.map(memberOf);
  const lacksTls =
    ctx.status.imageWithoutTls === image || pods.some((pod) => foundNoTls(pod) && memberOf(pod).image === image);
  const imageWithoutTls = lacksTls ? image : undefined;
  ctx.status.imageWithoutTls = imageWithoutTls;
  const withMode = (mode: TlsMode): Pick<Tls, "host" | "mode" | "isRequired"> => ({
    host,
    mode,
    isRequired: mode === "required" || members.some((member) => member.mode === "required"),
  });
  try {
    const certificate = await applyServerCertificate(cache, ctx);
    const refusesPlaintext = cache.spec.tls?.allowPlaintext === false;
    const mode = modeFor({ refusesPlaintext, image, imageWithoutTls, pods: members });
    return { ...withMode(mode), ca: certificate.ca, certificate };
  } catch (error) {
    // Failover must go on, with the pods as they are and the authorities that clients were last given.
    const template = (await ctx.get(StatefulSet, name))?.spec?.template;
    if (!template) throw error;
    const ca = secretValue(await ctx.get(Secret, `${name}-connection`), "ca.crt");
    return { ...withMode(memberOf(template).mode), ca, error };
  }
}

function applyServerCertificate(cache: RedisCache, ctx: Ctx): Promise<AppliedCertificate> {
  const { name, namespace, annotations } = cache.metadata;
  const hosts = [hostOf(cache, "master"), hostOf(cache, "replicas")];
  const services = [`${name}-master`, `${name}-replicas`, name];
  const suffixes = [`.${namespace}.svc`, `.${namespace}.svc.${ctx.clusterDomain}`];
  return applyCertificate(ctx, {
    name: tlsSecretOf(cache),
    hosts,
    aliases: [
      ...services.flatMap((service) => ["", `.${namespace}`, ...suffixes].map((suffix) => service + suffix)),
      // The pods, as `status.master` names them.
      ...suffixes.map((suffix) => `*.${name}${suffix}`),
    ],
    from: cache.spec.tls?.secretName,
    rotate: annotations?.[ROTATE_ANNOTATION],
    labels: labelsOf(cache),
  });
}
