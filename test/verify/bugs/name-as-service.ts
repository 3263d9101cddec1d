// Its CRD takes any name that Kubernetes does. A Service's name is shorter, and has no dots.
import { createHash } from "node:crypto";
import { defineController, z } from "trimtab";
import { Service } from "trimtab/kinds";
import { resource } from "./support/parts.ts";
import { plant } from "./support/plant.ts";

const Portal = resource("Portal", { port: z.int().min(1).max(65535) }, {}, z.string());

export default plant(Portal, { port: 80 }, (mended) =>
  defineController(Portal, {
    owns: [Service],
    async reconcile({ metadata, spec }, ctx) {
      const digest = createHash("sha256").update(metadata.name).digest("hex").slice(0, 16);
      const name = mended ? `portal-${digest}` : metadata.name;
      await ctx.apply(Service, { metadata: { name }, spec: { selector: { app: digest }, ports: [spec] } });
    },
  }),
);
