import { type Command, InvalidArgumentError, Option } from "commander";
import { addCommand } from "../command.ts";

const API = "trimtab create api --group web --version v1 --kind Site";
const WEBHOOK = "trimtab create webhook --group web --version v1 --kind Site --defaulting --programmatic-validation";

export function addCreate(program: Command): void {
  const create = addCommand(program, "create", "add a kind, a controller, a version or a webhook", API, WEBHOOK);

  const api = addCommand(
    create,
    "api",
    "add a kind with a controller, a sample and tests, or a version to a kind",
    API,
    "trimtab create api --group web --version v2 --kind Site",
    "trimtab create api --group apps --version v1 --kind Deployment --resource=false",
    "trimtab create api --from-crd crd.yaml",
  );
  const fromCrd = new Option("--from-crd <file>", "take the kinds from the CRDs in a file, or only the --kind given");
  withKind(api, false)
    .addOption(fromCrd.conflicts(["group", "plural", "namespaced", "resource"]))
    .option("--plural <name>", "the plural, if it is irregular")
    .option("--namespaced [boolean]", "false makes the kind cluster-scoped", toBoolean, true)
    .option("--resource [boolean]", "false adds a controller for a kind that exists", toBoolean, true)
    .option("--controller [boolean]", "false adds the kind alone", toBoolean, true)
    .action(async (options) => {
      if (options.fromCrd !== undefined) return (await import("../scaffold/from-crd/create.ts")).createFromCrd(options);
      const missing = api.options.find(
        (option) => /^--(version|kind)$/.test(option.long ?? "") && !options[option.name()],
      );
      if (missing) api.error(`error: required option '${missing.flags}' not specified`);
      return (await import("../scaffold/create-api.ts")).createApi(options);
    });

  withKind(addCommand(create, "webhook", "add defaulting, validation or conversion to a kind", WEBHOOK))
    .option("--defaulting [boolean]", "fill in fields", toBoolean)
    .option("--programmatic-validation [boolean]", "refuse objects by code", toBoolean)
    .option("--conversion [boolean]", "convert between versions by code", toBoolean)
    .option("--spoke <versions>", "convert only these, separated by commas", (list) => list.split(","))
    .action(async (options) => (await import("../scaffold/create-webhook.ts")).createWebhook(options));
}

function withKind(command: Command, isRequired = true): Command {
  return command
    .option("--group <group>", "the API group, without the project's domain")
    .addOption(new Option("--version <version>", "such as v1 or v1alpha1").makeOptionMandatory(isRequired))
    .addOption(new Option("--kind <Kind>", "in CamelCase").makeOptionMandatory(isRequired));
}

function toBoolean(text: string): boolean {
  if (!/^(true|false)$/i.test(text)) throw new InvalidArgumentError("Write true or false.");
  return text.toLowerCase() === "true";
}
