// It is Ready while any pod is available. In an upgrade whose new pods never start, the old ones are.
import { defineController } from "trimtab";
import { Deployment } from "trimtab/kinds";
import { resource, untilRolledOut, word, workload } from "./support/parts.ts";
import { plant } from "./support/plant.ts";

const Storefront = resource("Storefront", { tag: word() });

export default plant(Storefront, { tag: "alder" }, (mended) =>
  defineController(Storefront, {
    owns: [Deployment],
    async reconcile({ metadata, spec }, ctx) {
      const deployment = await ctx.apply(Deployment, workload(`store:${spec.tag}`, { app: metadata.name }));
      if (mended || !deployment.status?.availableReplicas) return untilRolledOut(ctx, deployment);
    },
  }),
);
