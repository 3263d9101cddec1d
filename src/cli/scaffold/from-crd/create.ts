// `trimtab create api --from-crd`.
import { UsageError } from "../../../base/errors.ts";
import type { Crd } from "../../../manifests/crd.ts";
import { checkIdentity, kindFromNames } from "../../../resource/kind-names.ts";
import { statusLimit } from "../../../resource/own-status.ts";
import { isConverted, type Resource } from "../../../resource/resource.ts";
import { propertyOf } from "../../../resource/schema/structural.ts";
import { readManifests } from "../../../testing/read-manifests.ts";
import { assertProject } from "../../project/load.ts";
import { crdsAmong } from "../../project/read-crds.ts";
import { plain } from "../../text.ts";
import { Plan } from "../plan.ts";
import { register } from "../register.ts";
import { newKind } from "../subject.ts";
import { render } from "../templates.ts";
import { after, literal, print } from "./code.ts";
import { port } from "./port.ts";
import { emptiest } from "./sample.ts";

interface FromCrdOptions {
  readonly fromCrd: string;
  readonly kind?: string;
  readonly version?: string;
  readonly controller: boolean;
}

export async function createFromCrd(options: FromCrdOptions): Promise<void> {
  assertProject(process.cwd());
  const plan = new Plan();
  for (const crd of await chosenCrds(options)) {
    try {
      addKind(plan, crd, options);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      throw new UsageError(
        `Nothing was written, because of the CRD ${plain(crd.metadata.name)} in ${options.fromCrd}. ${error.message}`,
      );
    }
  }
  plan.noteNext("npm run format", "npm test", "npx trimtab diff --cluster", "make manifests");
  plan.write();
}

async function chosenCrds({ fromCrd: path, kind }: FromCrdOptions): Promise<Crd[]> {
  if (/^https?:\/\//.test(path)) throw new UsageError(`${path} is a URL. Download it, and name the file.`);
  const all = crdsAmong(await readManifests(path), path);
  if (all.length === 0) throw new UsageError(`${path} holds no CustomResourceDefinition. Name a file that does.`);
  const kindOf = (crd: Crd): string => crd.spec.names.kind;
  const chosen = all.filter((crd) => kind === undefined || kindOf(crd) === kind);
  if (chosen.length === 0) throw new UsageError(`${path} has no kind ${kind}. It has ${all.map(kindOf).join(", ")}.`);
  const twice = chosen.map(kindOf).find((name, index, names) => names.indexOf(name) < index);
  if (twice) throw new UsageError(`${path} has two CRDs of the kind ${twice}, which would share a file. Keep one.`);
  return chosen;
}

function addKind(plan: Plan, crd: Crd, { version, controller }: FromCrdOptions): void {
  const { group, names, scope, versions } = crd.spec;
  const identity = kindFromNames({
    group,
    ...names,
    version: versions[0]?.name ?? "v1",
    scope: scope as Resource["scope"],
  });
  checkIdentity(identity);
  const { file, type, prefix, values } = newKind(plan, identity);
  const { source, resource, sample, sampleName, notes } = port(crd, type, version);
  const create = (path: string, template: string, more = {}): void =>
    plan.create(path, render(`api/${template}`, { ...values, ...more }));
  plan.create(`src/${file}.ts`, source);
  plan.create(`config/samples/${file}.yaml`, sample);
  create(`test/${file}.test.ts`, "resource-cluster.test.ts", { sampleName: print(literal(sampleName)) });
  if (isConverted(resource)) create(`src/${file}-versions.test.ts`, "versions.test.ts");
  const limit = controller ? statusLimit(resource["~definition"]) : undefined;
  if (controller) {
    const fills = limit?.most === "none" ? "" : requiredStatus(resource);
    const summarize = `summarize(status): void {\n    ${fills}\n  }`;
    const stub = { isLimited: limit !== undefined, most: limit?.most ?? "", hasRequired: fills !== "", summarize };
    create(`src/${file}-controller.ts`, "ported-controller.ts", stub);
    register(plan, "controllers", `${prefix}Controller`, `${file}-controller`);
  } else register(plan, "resources", type, file);
  const all = [
    ...notes,
    ...(limit
      ? [`The controller has status: "${limit.most}", and so keeps no Ready condition, because ${limit.because}.`]
      : []),
  ];
  if (all.length > 0) plan.note([`What to know about ${names.kind}:`, ...all.map(plain)].join("\n  "));
}

/** Statements that give a value to each field without which the API server refuses a status. */
function requiredStatus(resource: Resource): string {
  const status = resource["~definition"].schema.properties?.status ?? {};
  const statements = (status.required ?? []).flatMap((name) => {
    const field = propertyOf(status, name);
    if (!field || field.default !== undefined || name === "conditions" || name === "observedGeneration") return [];
    const target = /^[A-Za-z]\w*$/.test(name) ? `status.${name}` : `status[${print(literal(name))}]`;
    return `${print(after(`${target} ??= `, literal(emptiest(field))), "    ")};`;
  });
  return statements.join("\n    ");
}
