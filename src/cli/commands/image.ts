import { type Command, Option } from "commander";
import { addCommand } from "../command.ts";
import { withBase } from "../image/options.ts";

export function addImage(program: Command): void {
  const command = addCommand(
    program,
    "image",
    "build the operator's image, without Docker",
    "trimtab image --tag registry.example.com/site-operator:v1 --push",
    "trimtab image --tag site-operator:dev --output image.tar",
  );
  withBase(command.requiredOption("--tag <image>", "the image's name"))
    .addOption(new Option("--push", "push it to its registry").conflicts("output"))
    .option("--output <file>", "write it to an archive, for containerd or kind")
    .action(async (flags) => {
      const [{ buildImage }, { checkRequest }] = await Promise.all([
        import("../image/build.ts"),
        import("../image/request.ts"),
      ]);
      console.log(await buildImage(process.cwd(), checkRequest(flags)));
    });
}
