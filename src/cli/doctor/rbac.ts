import * as z from "zod";
import { Semaphore } from "../../base/semaphore.ts";
import type { Client } from "../../client/client.ts";
import type { Deployment } from "../../kinds/apps.ts";
import { SubjectAccessReview } from "../../kinds/authorization.ts";
import { servingCertificateName } from "../../manifests/cert-manager.ts";
import { type PolicyRule, rbacFor } from "../../manifests/rbac.ts";
import type { OperatorDefinition } from "../../operator/definition.ts";
import { some } from "../text.ts";
import type { Patient, Result } from "./finding.ts";

export async function checkRbac({ operator, client, presence }: Patient): Promise<Result[]> {
  const { deployment, namespace, watched } = presence;
  if (!deployment) return [{ note: "RBAC is not checked: with no Deployment, the operator has its user's rights." }];
  const missing = await missingRules(operator, client, deployment, watched);
  if (missing.length === 0) return [];
  return [
    {
      title: "An RBAC rule is missing",
      cause: `The ServiceAccount ${namespace}/${accountOf(deployment)} may not: ${some(missing, 12)}.`,
      next: "Run `trimtab deploy`, or run `trimtab manifests` and install what it writes.",
    },
  ];
}

function accountOf({ spec }: Deployment): string {
  return spec?.template.spec?.serviceAccountName ?? "default";
}

/** The last `--metrics-secure` decides, with its value after `=` or as the next argument. */
function servesSecurely(args: readonly string[]): boolean {
  const words = args.flatMap((arg) => arg.split("="));
  const at = words.lastIndexOf("--metrics-secure");
  return at >= 0 && z.stringbool().safeParse(words[at + 1]).data !== false;
}

/** What the operator needs, and the Deployment's ServiceAccount may not do. It asks the authorizer, so any grant counts. */
export async function missingRules(
  operator: OperatorDefinition,
  client: Client,
  deployment: Deployment,
  watched: readonly string[],
): Promise<string[]> {
  const { namespace } = deployment.metadata;
  const { volumes = [], containers = [] } = deployment.spec?.template.spec ?? {};
  // Helm's values may have chosen it, so the operator's own settings do not tell.
  const certManager = volumes.some(({ secret }) => secret?.secretName === servingCertificateName(operator.name));
  const metricsSecure = servesSecurely(containers.flatMap(({ args = [] }) => args));
  const user = `system:serviceaccount:${namespace}:${accountOf(deployment)}`;
  const groups = ["system:authenticated", "system:serviceaccounts", `system:serviceaccounts:${namespace}`];
  const turns = new Semaphore(16);
  const lackOf = async (rule: PolicyRule, place: string | undefined): Promise<string[]> => {
    const [group] = rule.apiGroups;
    const [resource, subresource] = rule.resources[0]?.split("/") ?? [];
    const may = async (verb: string, name: string | undefined): Promise<boolean> => {
      const spec = { user, groups, resourceAttributes: { group, resource, subresource, verb, name, namespace: place } };
      return (await turns.run(() => client.create(SubjectAccessReview, { spec }))).status?.allowed === true;
    };
    const verbs: string[] = [];
    for (const verb of rule.verbs) {
      const answers = await Promise.all((rule.resourceNames ?? [undefined]).map((name) => may(verb, name)));
      if (answers.includes(false)) verbs.push(verb);
    }
    const what = [group ? `${resource}.${group}` : resource, subresource].filter(Boolean).join("/");
    return verbs.length > 0 ? [`${verbs.join("/")} ${what}${place ? ` in ${place}` : ""}`] : [];
  };
  const lacks = await Promise.all(
    rbacFor(operator, { namespace, namespaces: watched, certManager, metricsSecure }).flatMap(({ object }) =>
      ((object as { rules?: PolicyRule[] }).rules ?? []).map((rule) => lackOf(rule, object.metadata.namespace)),
    ),
  );
  return lacks.flat();
}
