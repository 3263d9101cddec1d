import { defineResource, type Result, z } from "trimtab";
import { type Deployment, rolloutOf } from "trimtab/kinds";

/** A resource of its own for each bug, so that every field of its spec is one that the twin uses. */
export function resource<const Name extends string, Spec extends z.ZodRawShape, Status extends z.ZodRawShape>(
  kind: Name,
  spec: Spec,
  status = {} as Status,
  nameSchema: z.ZodType<string> = shortLabel(),
) {
  return defineResource({
    group: "bugs.trimtab.test",
    version: "v1",
    kind,
    nameSchema,
    spec: z.object(spec),
    status: z.object(status),
  });
}

/** Fit to name any child, with room for a suffix. */
export const shortLabel = () => z.string().regex(/^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$/);

/** Fit for a label's value, and for part of a name. */
export const word = () => z.string().regex(/^[a-z]{1,12}$/);

/** A Deployment of one pod. */
export function workload(image: string, labels: Record<string, string>, annotations: Record<string, string> = {}) {
  const template = { metadata: { labels, annotations }, spec: { containers: [{ name: "main", image }] } };
  return { spec: { selector: { matchLabels: labels }, template } };
}

/** The same, with these fields in its container. */
export function workloadWith(container: object, labels: Record<string, string>, annotations = {}) {
  const { spec } = workload("app:1", labels, annotations);
  const containers = [{ ...spec.template.spec.containers[0], name: "main", ...container }];
  return { spec: { ...spec, template: { ...spec.template, spec: { containers } } } };
}

/** What `reconcile` returns for a Deployment. */
export function untilRolledOut(ctx: { waiting(reason: string, message: string): Result }, deployment: Deployment) {
  const { state, message } = rolloutOf(deployment);
  return state === "complete" ? undefined : ctx.waiting("RollingOut", message);
}

/** A Secret that the user creates with the sample. */
export const login = {
  apiVersion: "v1",
  kind: "Secret",
  metadata: { name: "login" },
  stringData: { username: "administrator-1", password: "secret" },
};
