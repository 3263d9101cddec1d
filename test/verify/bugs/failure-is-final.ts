// It records that a spec has failed, and then gives up for good, even after the spec is put right.
import { defineController, TerminalError, z } from "trimtab";
import { ConfigMap, Secret } from "trimtab/kinds";
import { login, resource, word } from "./support/parts.ts";
import { plant } from "./support/plant.ts";

const Importer = resource("Importer", { secretName: word() }, { failed: z.boolean() });

export default plant(
  Importer,
  { secretName: "login" },
  (mended) =>
    defineController(Importer, {
      owns: [ConfigMap],
      reads: [Secret],
      async reconcile({ spec }, ctx) {
        const hasGivenUp = !mended && ctx.status.failed;
        ctx.status.failed = hasGivenUp || !(await ctx.get(Secret, spec.secretName));
        if (ctx.status.failed) throw new TerminalError("ImportFailed", "The import has failed.");
        await ctx.apply(ConfigMap, { data: spec });
      },
    }),
  { beside: [login] },
);
