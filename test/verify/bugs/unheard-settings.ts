// It writes the spec into a ConfigMap, which its pods read only when they start.
import { defineController } from "trimtab";
import { ConfigMap, Deployment } from "trimtab/kinds";
import { resource, untilRolledOut, word, workloadWith } from "./support/parts.ts";
import { plant } from "./support/plant.ts";

const Crawler = resource("Crawler", { site: word() });

export default plant(Crawler, { site: "shop" }, (mended) =>
  defineController(Crawler, {
    owns: [ConfigMap, Deployment],
    async reconcile({ metadata: { name }, spec }, ctx) {
      await ctx.apply(ConfigMap, { data: { SITE: spec.site } });
      const deployment = workloadWith({ envFrom: [{ configMapRef: { name } }] }, { app: name }, mended ? spec : {});
      return untilRolledOut(ctx, await ctx.apply(Deployment, deployment));
    },
  }),
);
