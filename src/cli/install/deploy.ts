import { UsageError } from "../../base/errors.ts";
import { CustomResourceDefinition } from "../../kinds/apiextensions.ts";
import { Deployment } from "../../kinds/apps.ts";
import { Namespace } from "../../kinds/core.ts";
import { rolloutOf } from "../../kinds/rollout.ts";
import type { Crd } from "../../manifests/crd.ts";
import { installFor } from "../../manifests/install.ts";
import type { Manifest } from "../../manifests/manifest.ts";
import { settingsFor } from "../../manifests/settings.ts";
import { resourceName } from "../../object/kind.ts";
import type { ObjectKey } from "../../object/metadata.ts";
import { installNames } from "../../operator/names.ts";
import type { Conversion } from "../../webhook/configurations.ts";
import { buildImage } from "../image/build.ts";
import type { BaseFlags } from "../image/options.ts";
import { checkRequest } from "../image/request.ts";
import { plain } from "../text.ts";
import { type CrdOptions, checkCrds } from "./check.ts";
import { putCrd } from "./crds.ts";
import { applyObject, deployedObjects, holdsOthers, isAdmission, isOneOf, nameOf } from "./objects.ts";
import { findDeployment, refuseOtherInstall } from "./presence.ts";
import { openProject, type Project } from "./project.ts";
import { logsCommand, whyNotRunning } from "./rollout.ts";
import { waitFor } from "./wait.ts";

interface DeployOptions extends CrdOptions, BaseFlags {
  readonly image?: string;
  readonly build?: boolean;
  readonly wait: boolean;
  readonly timeout: number;
}

export async function deploy(options: DeployOptions): Promise<void> {
  const project = await openProject(options);
  const { operator, client } = project;
  const named = options.image ?? operator.install?.image;
  if (!named)
    throw new UsageError("Name the operator's image with --image, or with `install: { image }` in defineOperator.");
  const request = options.build && checkRequest({ ...options, tag: named, push: true }, "--image");
  // Whatever can refuse the install does so before a tag is moved.
  settingsFor(operator, { image: named });
  refuseOtherInstall(
    operator.name,
    await findDeployment(client, operator.name),
    "Upgrade it the way it was installed.",
  );
  await untilNamespaceIsUsable(project, options.timeout);
  await checkCrds(project, options);
  const image = request ? await buildImage(process.cwd(), request) : named;
  const manifests = installFor(operator, { image });
  for (const manifest of manifests) console.log(`${nameOf(manifest.object)} ${await put(project, manifest)}`);
  await prune(project, manifests);
  const key = manifests.find(({ kind }) => isOneOf(kind, Deployment))?.object.metadata as ObjectKey;
  if (!options.wait) return console.log("Applied. `trimtab doctor` says whether it has come up.");
  await untilRolledOut(project, key, options.timeout);
  console.log(`${operator.name} is running ${image}.`);
}

/** Just after `undeploy`, the namespace is still being deleted and takes nothing new. */
async function untilNamespaceIsUsable({ client, operator }: Project, limitMs: number): Promise<void> {
  const { namespace } = installNames(operator.name);
  const pending = async (): Promise<string | undefined> =>
    (await client.get(Namespace, namespace))?.metadata.deletionTimestamp &&
    `the deletion of the namespace ${namespace}`;
  const next = `Nothing was changed. \`kubectl describe namespace ${namespace}\` says what holds it up.`;
  if (await pending()) await waitFor({ limitMs, next }, pending);
}

function put({ client }: Project, manifest: Manifest): Promise<string> {
  if (!isOneOf(manifest.kind, CustomResourceDefinition)) return applyObject(client, manifest);
  const crd = manifest.object as Crd;
  return putCrd(client, crd, (stored) => withBundleOf(stored, crd.spec.conversion));
}

/** The running operator filled the bundle in. Without it, reads would fail until it did so again. */
function withBundleOf(stored: Conversion | undefined, wanted: Conversion | undefined): Conversion | undefined {
  const { service, caBundle } = stored?.webhook?.clientConfig ?? {};
  if (!wanted?.webhook || !service) return wanted;
  return { ...wanted, webhook: { ...wanted.webhook, clientConfig: { ...wanted.webhook.clientConfig, caBundle } } };
}

async function prune({ backend, client, operator }: Project, manifests: readonly Manifest[]): Promise<void> {
  const idOf = ({ kind, object }: Manifest): string => `${resourceName(kind)} ${nameOf(object)}`;
  const wanted = new Set(manifests.map(idOf));
  const stale = (await deployedObjects(backend, operator)).filter(
    (each) => !wanted.has(idOf(each)) && !holdsOthers(each),
  );
  // A webhook goes before the Service that it calls.
  for (const { kind, object } of stale.toSorted((a, b) => Number(isAdmission(b)) - Number(isAdmission(a)))) {
    await client.delete(kind, object);
    console.log(`${plain(nameOf(object))} deleted, as it is no longer generated`);
  }
}

async function untilRolledOut({ backend, client }: Project, key: ObjectKey, limitMs: number): Promise<void> {
  const current = async (): Promise<Deployment> => {
    const deployment = await client.get(Deployment, key);
    if (deployment) return deployment;
    throw new UsageError(`Someone deleted the Deployment ${key.name} during its rollout.`);
  };
  const next = `Everything is applied, and the rollout goes on. See \`trimtab doctor\` and ${logsCommand(await current())}.`;
  await waitFor({ limitMs, next, intervalMs: 500 }, async () => {
    const deployment = await current();
    const { state, message } = rolloutOf(deployment);
    if (state === "complete") return undefined;
    const why = await whyNotRunning(backend, deployment);
    const said = `${message}${why ? `; ${why}` : ""}`;
    if (state === "failed") throw new UsageError(`${plain(said)}\n${next}`);
    return `the rollout (${said})`;
  });
}
