// To be careful, it starts no rollout while another is under way. One that can never end can never be taken back.
import { defineController } from "trimtab";
import { Deployment } from "trimtab/kinds";
import { resource, untilRolledOut, word, workload } from "./support/parts.ts";
import { plant } from "./support/plant.ts";

const Broker = resource("Broker", { tag: word() });

export default plant(Broker, { tag: "alder" }, (mended) =>
  defineController(Broker, {
    owns: [Deployment],
    async reconcile({ metadata, spec }, ctx) {
      const current = await ctx.get(Deployment, metadata.name);
      const waiting = current && untilRolledOut(ctx, current);
      if (waiting && !mended) return waiting;
      return untilRolledOut(ctx, await ctx.apply(Deployment, workload(`broker:${spec.tag}`, { app: metadata.name })));
    },
  }),
);
