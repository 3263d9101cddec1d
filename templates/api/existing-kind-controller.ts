import { defineController, type Result, shortenName, watch } from "trimtab"; // if builtIn
import { defineController, type Result, shortenName } from "trimtab"; // if ours
import { __builtIns__ } from "trimtab/kinds";
import { __Type__ } from "./__file__.ts"; // if ours

// Only objects with this label are cached and reconciled. // if builtIn
const watched = watch(__Type__, { labels: { "__label__": "true" } }); // if builtIn
// if builtIn
export const __kind__Controller = defineController(__primary__, {
  // RBAC and watches follow from this list. Kinds that you only look at go under `reads`.
  owns: [ConfigMap],

  // Runs whenever the object or one of its children changes, so it must be safe to repeat.
  async reconcile({ metadata }, ctx): Promise<Result> {
    const name = shortenName(`${metadata.name}-__file__`, 253);
    await ctx.apply(ConfigMap, {
      metadata: { name }, // if namespaced
      metadata: { name, namespace: "default" }, // if clusterScoped
      data: { uid: metadata.uid },
    });
    await ctx.prune();
  },
});
