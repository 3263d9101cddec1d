// A command's file imports what does the work only when it runs, so `--help` answers at once.
import { createRequire } from "node:module";
import { Command } from "commander";
import { addBuild } from "./commands/build.ts";
import { addCreate } from "./commands/create.ts";
import { addDeploy, addUndeploy } from "./commands/deploy.ts";
import { addDev } from "./commands/dev.ts";
import { addDiff } from "./commands/diff.ts";
import { addDoctor } from "./commands/doctor.ts";
import { addImage } from "./commands/image.ts";
import { addImport } from "./commands/import.ts";
import { addInit } from "./commands/init.ts";
import { addInstall, addUninstall } from "./commands/install.ts";
import { addManifests } from "./commands/manifests.ts";
import { addMigrate } from "./commands/migrate.ts";
import { addPause, addResume } from "./commands/pause.ts";
import { addPlan } from "./commands/plan.ts";
import { addRun } from "./commands/run.ts";
import { addStatus } from "./commands/status.ts";
import { addUpgrade } from "./commands/upgrade.ts";
import { addVerify } from "./commands/verify.ts";

export function createProgram(): Command {
  const program = new Command("trimtab")
    .description("Write, test and ship Kubernetes operators in TypeScript.")
    .version(createRequire(import.meta.url)("../../package.json").version, "--version", "print Trimtab's version")
    // `create` has a --version of its own.
    .enablePositionalOptions()
    .showHelpAfterError("`trimtab --help` lists the commands.");
  addInit(program);
  addCreate(program);
  addUpgrade(program);
  addManifests(program);
  addDev(program);
  addVerify(program);
  addBuild(program);
  addImage(program);
  addInstall(program);
  addUninstall(program);
  addRun(program);
  addPlan(program);
  addDeploy(program);
  addUndeploy(program);
  addStatus(program);
  addDoctor(program);
  addPause(program);
  addResume(program);
  addMigrate(program);
  addDiff(program);
  addImport(program);
  return program;
}
