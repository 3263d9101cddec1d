// The schema takes any text as the team, and the controller puts it into a label, which takes no space.
import { defineController, z } from "trimtab";
import { ConfigMap } from "trimtab/kinds";
import { resource, word } from "./support/parts.ts";
import { plant } from "./support/plant.ts";

const Budget = resource("Budget", { team: z.string().max(40), currency: word(), limit: z.int().min(0) });

export default plant(Budget, { team: "sales", currency: "euro", limit: 100 }, (mended) =>
  defineController(Budget, {
    owns: [ConfigMap],
    async reconcile({ spec: { team, currency, limit } }, ctx) {
      const metadata = mended ? { annotations: { team } } : { labels: { team } };
      await ctx.apply(ConfigMap, { metadata, data: { limit: `${limit} ${currency}` } });
    },
  }),
);
