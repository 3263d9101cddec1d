// The `trimtab` command. A command's file imports what does the work only when it runs, so `--help` answers at once.
import { Command } from "commander";
import { messageOf } from "../base/errors.ts";
import { addBuild } from "./commands/build.ts";
import { addCreate } from "./commands/create.ts";
import { addDev } from "./commands/dev.ts";
import { addInit } from "./commands/init.ts";
import { addManifests } from "./commands/manifests.ts";

const program = new Command("trimtab").description("Write, test and ship Kubernetes operators in TypeScript.");
addInit(program);
addCreate(program);
addManifests(program);
addDev(program);
addBuild(program);

await program.parseAsync().catch((error) => {
  console.error(`trimtab: ${messageOf(error)}`);
  process.exitCode = 1;
});
