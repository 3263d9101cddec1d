// Its status says whether the key has been generated. A restore brings the key back without the status, so the
// controller generates another, and the data that the old one encrypted is lost.
import { randomUUID } from "node:crypto";
import { defineController, z } from "trimtab";
import { ConfigMap, Secret } from "trimtab/kinds";
import { resource, word } from "./support/parts.ts";
import { plant } from "./support/plant.ts";

const Vault = resource("Vault", { cipher: word() }, { hasKey: z.boolean() });

export default plant(Vault, { cipher: "aes" }, (mended) =>
  defineController(Vault, {
    owns: [ConfigMap, Secret],
    async reconcile({ spec }, ctx) {
      await ctx.apply(ConfigMap, { data: spec });
      await ctx.apply(Secret, { stringData: { key: randomUUID() } }, { createOnce: mended || ctx.status.hasKey });
      ctx.status.hasKey = true;
    },
  }),
);
