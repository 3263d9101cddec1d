// Its ConfigMap is always called "settings", so a namespace has room for only one Theme.
import { defineController } from "trimtab";
import { ConfigMap } from "trimtab/kinds";
import { resource, word } from "./support/parts.ts";
import { plant } from "./support/plant.ts";

const Theme = resource("Theme", { colour: word() });

export default plant(Theme, { colour: "teal" }, (mended) =>
  defineController(Theme, {
    owns: [ConfigMap],
    async reconcile({ metadata, spec }, ctx) {
      await ctx.apply(ConfigMap, { metadata: { name: mended ? `${metadata.name}-settings` : "settings" }, data: spec });
    },
  }),
);
