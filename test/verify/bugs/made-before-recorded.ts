// It makes a disk, and records the id only when the run ends. A crash in between leaves a disk that nobody knows of.
// The twin names the disk after the resource, so it has nothing to remember.
import { defineController, z } from "trimtab";
import { ConfigMap } from "trimtab/kinds";
import { cloud } from "./support/cloud.ts";
import { resource } from "./support/parts.ts";
import { plant } from "./support/plant.ts";

const Disk = resource("Disk", { size: z.int().min(1).max(100) }, { id: z.string() });

export default plant(Disk, { size: 10 }, (mended) =>
  defineController(Disk, {
    owns: [ConfigMap],
    async reconcile({ metadata, spec }, ctx) {
      ctx.status.id = await cloud(metadata.namespace).put(spec.size, mended ? metadata.name : ctx.status.id);
      await ctx.apply(ConfigMap, { data: { disk: ctx.status.id } });
    },
    async cleanup({ metadata, status }) {
      const disks = cloud(metadata.namespace);
      const id = mended ? metadata.name : status?.id;
      if (id && (await disks.has(id))) await disks.delete(id);
    },
  }),
);
