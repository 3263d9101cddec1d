// Without this, the built-in roles `view`, `edit` and `admin` would allow nothing.
import { canonicalJson } from "../../base/json.ts";
import { ClusterRole } from "../../kinds/rbac.ts";
import type { StandIn } from "./stand-in.ts";

export const aggregatedRoles: StandIn<typeof ClusterRole> = {
  kind: ClusterRole,
  reads: [ClusterRole],
  concerns: ({ aggregationRule }) => aggregationRule !== undefined,
  async reconcile(role, { world }): Promise<void> {
    const parts = (role.aggregationRule?.clusterRoleSelectors ?? [])
      .flatMap((selector) => world.list(ClusterRole, undefined, selector))
      .filter(({ metadata }) => metadata.name !== role.metadata.name)
      .sort((a, b) => a.metadata.name.localeCompare(b.metadata.name));
    const rules = [...new Map(parts.flatMap((part) => part.rules ?? []).map((r) => [canonicalJson(r), r])).values()];
    if (canonicalJson(rules) !== canonicalJson(role.rules ?? []))
      await world.client.apply(ClusterRole, { metadata: { name: role.metadata.name }, rules });
  },
};
