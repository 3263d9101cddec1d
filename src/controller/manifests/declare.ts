import { UsageError } from "../../base/errors.ts";
import type { KubeObject } from "../../object/metadata.ts";
import { isAccountName } from "./account.ts";
import { applySet } from "./apply-set.ts";
import { removeAll } from "./removal.ts";
import type { ManifestSettings, Manifests } from "./types.ts";

/** For a controller's `applies`: says whose rights `ctx.applyManifests` uses. The operator's RBAC follows from it. */
export function manifests<R = KubeObject>(settings: ManifestSettings<R>): Manifests<R> {
  const mistake = mistakeIn(settings as ManifestSettings);
  if (mistake) throw new UsageError(`manifests(): ${mistake}`);
  return { "~settings": settings, "~apply": applySet, "~remove": removeAll };
}

function mistakeIn({ kinds, serviceAccount: account }: ManifestSettings): string | undefined {
  if ((kinds === undefined) === (account === undefined)) return "give either kinds or serviceAccount.";
  if (kinds?.some((rule) => typeof rule?.group !== "string" || !/^(\*|[-a-z0-9]+)$/.test(rule.plural ?? "")))
    return 'each of kinds is a kind, or a rule such as { group: "example.com", plural: "gadgets" }.';
  const names = typeof account === "object" ? [account.name, account.namespace] : [account];
  if (account === undefined || typeof account === "function" || names.every(isAccountName)) return undefined;
  return `${JSON.stringify(account)} cannot name a ServiceAccount.`;
}
