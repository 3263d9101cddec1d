import type { Finding } from "./finding.ts";

/** A full quota is no fault until it refuses something, so this goes by the refusals. */
export function quotaFinding(
  what: string,
  namespace: string | undefined,
  troubles: readonly string[],
): Finding | undefined {
  const cause = troubles.find((trouble) => /(exceeded|failed) quota: /.test(trouble));
  const where = namespace ? `-n ${namespace}` : "--all-namespaces";
  const next = `Raise the quota, or ask for what fits it: see \`kubectl describe resourcequota ${where}\`.`;
  return cause ? { title: `A quota holds up ${what}`, cause, next } : undefined;
}
