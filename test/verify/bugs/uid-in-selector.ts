// It tells its pods by the resource's uid. A restored resource has another, and a selector cannot change.
import { defineController } from "trimtab";
import { Deployment } from "trimtab/kinds";
import { resource, untilRolledOut, word, workload } from "./support/parts.ts";
import { plant } from "./support/plant.ts";

const Forum = resource("Forum", { tag: word() });

export default plant(Forum, { tag: "alder" }, (mended) =>
  defineController(Forum, {
    owns: [Deployment],
    async reconcile({ metadata, spec }, ctx) {
      const labels = { forum: mended ? metadata.name : metadata.uid };
      return untilRolledOut(ctx, await ctx.apply(Deployment, workload(`forum:${spec.tag}`, labels)));
    },
  }),
);
