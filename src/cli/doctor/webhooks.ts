// The operator's webhooks, tried by way of the API server: no other path says whether they work.

import { join } from "node:path";
import { messageOf } from "../../base/errors.ts";
import type { Page } from "../../client/client.ts";
import { ApiError, hasCode } from "../../client/errors.ts";
import { type Kind, resourceName } from "../../object/kind.ts";
import type { KubeObject } from "../../object/metadata.ts";
import { formatSelector } from "../../object/selector.ts";
import { isConverted, isResource, type Resource } from "../../resource/resource.ts";
import { manifestFiles, readManifests, SAMPLES } from "../../testing/read-manifests.ts";
import { type Hook, hooksOf, servesWebhooks, validatesWrites } from "../../webhook/admission/hooks.ts";
import { configurationsFor, WEBHOOK_PORT } from "../../webhook/configurations.ts";
import { type Found, findTargets, howToUnregister, isCrd } from "../../webhook/registration.ts";
import { logsCommand } from "../install/rollout.ts";
import { type Finding, type Patient, type Result, soon } from "./finding.ts";

const CALL_FAILED = /failed calling webhook "[^"]*".*|conversion webhook for .*/s;
const BAD_CERTIFICATE = /x509: |tls: |root certificates/;

export async function checkWebhooks(patient: Patient): Promise<Result[]> {
  const { operator, client, presence } = patient;
  const targets = await findTargets(client, operator);
  const registered = targets.filter(({ configs }) => configs.size > 0);
  if (!servesWebhooks(operator) && registered.length === 0) return [];
  const wanted = configurationsFor(operator, { namespace: presence.namespace, namespaces: [] });
  const absent = targets.filter(
    (target) =>
      target.configs.size === 0 && (isCrd(target) ? target.stored : wanted.some(({ kind }) => kind === target.kind)),
  );
  const isRegistered = (name: string): boolean => registered.some((target) => target.name === name);
  const hooks = registered.some((target) => !isCrd(target)) ? hooksOf(operator) : [];
  const tried = await Promise.all([
    ...hooks.map((hook) =>
      tryAdmission(
        patient,
        hook,
        registered.filter((target) => !isCrd(target)),
      ),
    ),
    ...operator.resources
      .filter((resource) => isConverted(resource) && isRegistered(resourceName(resource)))
      .map((resource) => tryConversion(patient, resource, registered)),
  ]);
  // One dead server fails every webhook for the same reason.
  const distinct = new Map(tried.flat().map((result) => ["title" in result ? result.title : result.note, result]));
  return [...unregistered(patient, absent), ...distinct.values()];
}

function unregistered({ presence }: Patient, absent: readonly Found[]): Result[] {
  if (absent.length === 0) return [];
  const cause = `Nothing calls the operator's webhooks for ${absent.map(({ name }) => name).join(", ")}.`;
  if (!presence.deployment) return [{ note: `${cause} On a laptop, --webhook-url registers them.` }];
  return [
    { title: "A webhook is not registered", cause, next: "Run `trimtab deploy`, or install all of config/default." },
  ];
}

async function tryAdmission(patient: Patient, hook: Hook, targets: readonly Found[]): Promise<Result[]> {
  const { kind, name } = hook;
  const untried = (why: string): Result[] => [{ note: `The webhook "${name}" is not checked: ${why}.` }];
  if (isResource(kind) && !patient.crds.has(resourceName(kind))) return [];
  if (hook.failurePolicy === "Ignore") return untried("its failurePolicy of Ignore hides failures");
  if (!hook.default && !validatesWrites(hook)) return untried("it sees only deletions");
  try {
    await createDry(patient, kind, await storedSpecimen(patient, hook).catch(() => undefined));
    return [];
  } catch (error) {
    if (CALL_FAILED.test(messageOf(error))) return [failure(patient, error, targets)];
    // Either answer comes only after the call has been made.
    if (hasCode(error, 409) || messageOf(error).includes(`.${patient.operator.name}.trimtab.dev" denied`)) return [];
    if (!(error instanceof ApiError)) throw error;
    return untried(`a dry run did not get that far. ${error.message.replace(/\.$/, "")}`);
  }
}

/** Reading an object in every version converts it, whichever one it is stored in. */
async function tryConversion(patient: Patient, resource: Resource, targets: readonly Found[]): Promise<Result[]> {
  const versions = patient.crds.get(resourceName(resource))?.spec.versions.filter(({ served }) => served) ?? [];
  const kinds = versions.map(({ name }) => ({ ...resource, version: name, apiVersion: `${resource.group}/${name}` }));
  try {
    const pages = await Promise.all(kinds.map((kind) => firstPage(patient, kind)));
    if (pages.some(({ items }) => items.length > 0)) return [];
    return [{ note: `The conversion of ${resource.kind} is not checked: there is no object to convert.` }];
  } catch (error) {
    if (!CALL_FAILED.test(messageOf(error))) throw error;
    return [
      failure(
        patient,
        error,
        targets.filter(({ name }) => name === resourceName(resource)),
      ),
    ];
  }
}

function failure({ presence: { deployment } }: Patient, error: unknown, targets: readonly Found[]): Finding {
  const cause = `The API server says: ${CALL_FAILED.exec(messageOf(error))?.[0]}`;
  const what = cause.includes("conversion webhook for") ? "The conversion webhook" : "An admission webhook";
  const log = deployment ? logsCommand(deployment) : "the operator's log";
  if (BAD_CERTIFICATE.test(cause)) {
    const next = `A running operator, or cert-manager, keeps the certificate and its caBundle current. Read ${log}.`;
    return { title: `${what} has a bad certificate`, cause, next };
  }
  const url = targets.flatMap(({ configs }) => [...configs.values()]).find((config) => config.url)?.url;
  const admission = targets.filter((target) => !isCrd(target));
  const orRemove = admission.length > 0 ? ` Or remove the webhooks: ${howToUnregister(admission)}` : "";
  const ports = deployment?.spec?.template.spec?.containers.flatMap((container) => container.ports ?? []);
  const port = ports?.find(({ name }) => name === "webhook")?.containerPort ?? WEBHOOK_PORT;
  const next = url
    ? `Start the operator with \`trimtab run -- --webhook-url ${new URL(url).origin}\`.${orRemove}`
    : `Check that the operator's pods are ready, and that no firewall or NetworkPolicy keeps the API server from their port ${port}.`;
  return { title: `${what} is unreachable`, cause, next };
}

function firstPage({ backend }: Patient, kind: Kind, labelSelector?: string): Promise<Page> {
  // Sent once: while conversion is broken, the server's cache of the kind asks for one retry after another.
  const query = { limit: 50, labelSelector };
  return backend.send({ verb: "list", kind, query, urgent: true, signal: soon() }) as Promise<Page>;
}

async function storedSpecimen(patient: Patient, { kind, objectSelector }: Hook): Promise<KubeObject | undefined> {
  const { namespace: own, watched } = patient.presence;
  const isCovered = (namespace: string): boolean =>
    (watched.length === 0 || watched.includes(namespace)) && namespace !== "kube-system" && namespace !== own;
  const { items } = await firstPage(patient, kind, formatSelector(objectSelector));
  return items.find(({ metadata: { namespace } }) => !namespace || isCovered(namespace));
}

/** Validation is called only for an object that fits the schema, so this copies a stored one or a sample. */
async function createDry(patient: Patient, kind: Kind, stored: KubeObject | undefined): Promise<void> {
  const specimen = stored ?? (await sampleOf(kind));
  const { name = "trimtab-doctor", labels } = specimen?.metadata ?? {};
  const namespace = stored?.metadata.namespace ?? patient.presence.watched[0] ?? patient.namespace;
  const body = { ...(specimen ?? { spec: {} }), metadata: { name, namespace, labels } };
  await patient.client.create(kind, body, { dryRun: true });
}

async function sampleOf({ apiVersion, kind }: Kind): Promise<KubeObject | undefined> {
  // A file that cannot be read is no fault of the cluster's.
  const files = manifestFiles(SAMPLES).map((file) => readManifests(join(SAMPLES, file)).catch(() => []));
  const samples = (await Promise.all(files)).flat();
  return samples.find((object) => object.apiVersion === apiVersion && object.kind === kind) as KubeObject | undefined;
}
