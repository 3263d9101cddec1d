import type { RedisCache } from "./rediscache.ts";

export const PORT = 6379;
export const TLS_PORT = 6380;
export const OPERATOR_USER = "operator";

export const ROLE_LABEL = "cache.example.com/role";
/** On a RedisCache: `POD@EPOCH` ends that epoch's election in favour of that pod. */
export const PROMOTE_ANNOTATION = "cache.example.com/promote";
/** On a RedisCache: each new value replaces its certificate authority once. */
export const ROTATE_ANNOTATION = "cache.example.com/rotate-ca";
/** On a pod with TLS: whether that is `optional` or `required`. */
export const TLS_ANNOTATION = "cache.example.com/tls";
/** On a pod with TLS: the image that it was made for, which an admission rule may have renamed in its spec. */
export const IMAGE_ANNOTATION = "cache.example.com/image";
/** On a pod: any change makes the kubelet refresh its mounted certificate. */
export const REMOUNT_ANNOTATION = "cache.example.com/tls-remount";
/** On a pod: a hash of the template that it was made from. */
export const REVISION_ANNOTATION = "cache.example.com/revision";
/** On a pod: the `spec.version` that it was made for. */
export const VERSION_ANNOTATION = "cache.example.com/version";
/** On a pod: what each setting was before the operator first changed it. */
export const DEFAULTS_ANNOTATION = "cache.example.com/config-defaults";

export function hostOf({ metadata }: RedisCache, service: "master" | "replicas"): string {
  return `${metadata.name}-${service}.${metadata.namespace}.svc`;
}

export function tlsSecretOf({ metadata }: RedisCache): string {
  return `${metadata.name}-tls`;
}

export function imageOf({ spec }: RedisCache, version: string): string {
  return `${spec.imageRepository}:${version}`;
}

export function labelsOf(cache: RedisCache): Record<string, string> {
  return { app: "redis", redis_cr: cache.metadata.name };
}
