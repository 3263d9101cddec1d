// It issues a key and its certificate together, and takes the key as proof that both exist.
import { defineController } from "trimtab";
import { ConfigMap } from "trimtab/kinds";
import { resource, word } from "./support/parts.ts";
import { plant } from "./support/plant.ts";

const Identity = resource("Identity", { subject: word() });

export default plant(Identity, { subject: "shop" }, (mended) =>
  defineController(Identity, {
    owns: [ConfigMap],
    async reconcile({ metadata: { name }, spec }, ctx) {
      const isIssued = (await ctx.get(ConfigMap, `${name}-key`))?.data?.subject === spec.subject;
      await ctx.apply(ConfigMap, { metadata: { name: `${name}-key` }, data: spec });
      if (mended || !isIssued) await ctx.apply(ConfigMap, { metadata: { name: `${name}-certificate` }, data: spec });
    },
  }),
);
