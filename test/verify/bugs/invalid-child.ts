// Its Service takes its type from the spec, and is always headless. Kubernetes refuses that for a NodePort.
import { defineController, z } from "trimtab";
import { Service } from "trimtab/kinds";
import { resource } from "./support/parts.ts";
import { plant } from "./support/plant.ts";

const Listener = resource("Listener", { expose: z.enum(["ClusterIP", "NodePort"]).default("ClusterIP") });

export default plant(Listener, {}, (mended) =>
  defineController(Listener, {
    owns: [Service],
    async reconcile({ metadata, spec }, ctx) {
      const clusterIP = mended ? undefined : "None";
      const selector = { app: metadata.name };
      await ctx.apply(Service, { spec: { type: spec.expose, clusterIP, selector, ports: [{ port: 80 }] } });
    },
  }),
);
