// To keep the labels that others add, it merges the spec's into the live ones. So none can ever be removed.
import { defineController, z } from "trimtab";
import { ConfigMap } from "trimtab/kinds";
import { resource, word } from "./support/parts.ts";
import { plant } from "./support/plant.ts";

const Catalog = resource("Catalog", { team: word().optional(), pages: z.int().min(1).max(9) });

export default plant(Catalog, { team: "sales", pages: 1 }, (mended) =>
  defineController(Catalog, {
    owns: [ConfigMap],
    async reconcile({ metadata, spec: { team, pages } }, ctx) {
      const live = mended ? undefined : await ctx.get(ConfigMap, metadata.name);
      const labels = { ...live?.metadata.labels, ...(team && { team }) };
      await ctx.apply(ConfigMap, { metadata: { labels }, data: { pages: String(pages) } });
    },
  }),
);
