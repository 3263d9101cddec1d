import { UsageError } from "../../base/errors.ts";
import { assertProject } from "../project/load.ts";
import { Plan } from "./plan.ts";
import { register } from "./register.ts";
import { existingKind, type KindOptions, ownKind, type Subject } from "./subject.ts";
import { render } from "./templates.ts";
import { addVersion } from "./versions.ts";

interface ApiOptions extends KindOptions {
  readonly resource: boolean;
  readonly controller: boolean;
}

export function createApi(options: ApiOptions): void {
  assertProject(process.cwd());
  if (!options.resource && !options.controller) {
    throw new UsageError("With --resource=false and --controller=false there is nothing to create. Leave one out.");
  }
  const plan = new Plan();
  const subject = options.resource ? ownKind(plan, options) : existingKind(plan, options);
  if (!options.resource) addController(plan, subject);
  else if (subject.origin === "new") addKind(plan, subject, options);
  else addVersion(plan, subject);
  plan.noteNext("npm test", "make manifests");
  plan.write();
}

function addKind(plan: Plan, { file, type, prefix, values }: Subject, { plural, controller }: ApiOptions): void {
  const create = (path: string, template: string): void =>
    plan.create(
      path,
      render(`api/${template}`, { ...values, ownPlural: plural !== undefined, sampleName: '"sample"' }),
    );
  create(`src/${file}.ts`, "resource.ts");
  create(`config/samples/${file}.yaml`, "sample.yaml");
  if (controller) {
    create(`src/${file}-controller.ts`, "controller.ts");
    create(`src/${file}-controller.test.ts`, "controller.test.ts");
    create(`test/${file}.test.ts`, "cluster.test.ts");
    register(plan, "controllers", `${prefix}Controller`, `${file}-controller`);
  } else {
    create(`src/${file}.test.ts`, "resource.test.ts");
    create(`test/${file}.test.ts`, "resource-cluster.test.ts");
    register(plan, "resources", type, file);
  }
}

function addController(plan: Plan, { file, prefix, values }: Subject): void {
  const create = (path: string, template: string): void =>
    plan.create(path, render(`api/existing-kind-${template}`, values));
  create(`src/${file}-controller.ts`, "controller.ts");
  create(`src/${file}-controller.test.ts`, "controller.test.ts");
  create(`test/${file}-controller.test.ts`, "cluster.test.ts");
  register(plan, "controllers", `${prefix}Controller`, `${file}-controller`);
}
