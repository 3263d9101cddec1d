// It deletes the claims of the pods that it removes, and knows them by the StatefulSet's old size. After a crash
// between the two writes, that size is gone. The twin looks at the claims themselves.
import { defineController, z } from "trimtab";
import { ordinalOf, PersistentVolumeClaim, StatefulSet } from "trimtab/kinds";
import { resource, workload } from "./support/parts.ts";
import { plant } from "./support/plant.ts";

const Ring = resource("Ring", { members: z.int().min(1).max(5) });

export default plant(Ring, { members: 1 }, (mended) =>
  defineController(Ring, {
    owns: [StatefulSet],
    writes: [PersistentVolumeClaim],
    async reconcile({ metadata: { name }, spec: { members } }, ctx) {
      const labels = { app: name };
      const before = (await ctx.get(StatefulSet, name))?.spec?.replicas ?? 0;
      const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
      const { status } = await ctx.apply(StatefulSet, {
        spec: {
          ...workload("ring:1", labels).spec,
          replicas: members,
          podManagementPolicy: "Parallel",
          volumeClaimTemplates: [{ metadata: { name: "data" }, spec }],
        },
      });
      for (const claim of await ctx.list(PersistentVolumeClaim, { labels })) {
        const ordinal = ordinalOf(claim.metadata.name);
        if (ordinal >= members && (mended || ordinal < before)) await ctx.delete(PersistentVolumeClaim, claim);
      }
      if (status?.readyReplicas !== members) return ctx.waiting("Scaling", "Not every member is ready.");
    },
  }),
);
