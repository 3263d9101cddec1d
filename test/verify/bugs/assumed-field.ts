// Every sample has `backup`, so the author never saw what happens without it.
import { defineController, z } from "trimtab";
import { ConfigMap } from "trimtab/kinds";
import { resource, word } from "./support/parts.ts";
import { plant } from "./support/plant.ts";

const Archive = resource("Archive", { region: word(), backup: z.object({ bucket: word() }).optional() });

export default plant(Archive, { region: "north", backup: { bucket: "copies" } }, (mended) =>
  defineController(Archive, {
    owns: [ConfigMap],
    async reconcile({ spec }, ctx) {
      const bucket = mended ? (spec.backup?.bucket ?? "") : (spec.backup as { bucket: string }).bucket;
      await ctx.apply(ConfigMap, { data: { region: spec.region, bucket } });
    },
  }),
);
