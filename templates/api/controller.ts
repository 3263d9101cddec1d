import { defineController, type Result } from "trimtab";
import { ConfigMap } from "trimtab/kinds";
import { __Type__ } from "./__file__.ts";

export const __kind__Controller = defineController(__Type__, {
  // RBAC and watches follow from this list. Kinds that you only look at go under `reads`.
  owns: [ConfigMap],

  // Runs whenever the resource or one of its children changes, so it must be safe to repeat.
  async reconcile({ metadata, spec }, ctx): Promise<Result> {
    const configMap = await ctx.apply(ConfigMap, {
      metadata: { name: `${metadata.name}-__file__` }, // if namespaced
      metadata: { name: `${metadata.name}-__file__`, namespace: spec.namespace }, // if clusterScoped
      data: { message: spec.message },
    });
    await ctx.prune();
    ctx.status.configMap = configMap.metadata.name;
  },
});
