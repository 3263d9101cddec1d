// Its labels name the product and not the resource, so each Service also sends traffic to the other's pods.
import { defineController } from "trimtab";
import { Deployment, Service } from "trimtab/kinds";
import { resource, untilRolledOut, word, workload } from "./support/parts.ts";
import { plant } from "./support/plant.ts";

const Wiki = resource("Wiki", { tag: word() });

export default plant(Wiki, { tag: "alder" }, (mended) =>
  defineController(Wiki, {
    owns: [Deployment, Service],
    async reconcile({ metadata, spec }, ctx) {
      const labels = { app: "wiki", instance: metadata.name };
      await ctx.apply(Service, { spec: { selector: mended ? labels : { app: "wiki" }, ports: [{ port: 80 }] } });
      return untilRolledOut(ctx, await ctx.apply(Deployment, workload(`wiki:${spec.tag}`, labels)));
    },
  }),
);
