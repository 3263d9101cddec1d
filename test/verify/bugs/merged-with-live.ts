// To keep what others add, it merges its ports and its probe into the live ones. After an edit to a port's number or
// to the kind of probe, Kubernetes refuses the result.
import { defineController } from "trimtab";
import { Deployment, Service } from "trimtab/kinds";
import { resource, untilRolledOut, word, workloadWith } from "./support/parts.ts";
import { plant } from "./support/plant.ts";

const Relay = resource("Relay", { tag: word() });

export default plant(Relay, { tag: "alder" }, (mended) =>
  defineController(Relay, {
    owns: [Deployment, Service],
    async reconcile({ metadata: { name }, spec }, ctx) {
      const labels = { app: name };
      const service = mended ? undefined : await ctx.get(Service, name);
      const others = service?.spec?.ports?.filter(({ port }) => port !== 80) ?? [];
      await ctx.apply(Service, { spec: { selector: labels, ports: [{ name: "http", port: 80 }, ...others] } });

      const live = mended ? undefined : (await ctx.get(Deployment, name))?.spec?.template.spec?.containers[0];
      const readinessProbe = { ...live?.readinessProbe, tcpSocket: { port: 80 } };
      const deployment = workloadWith({ image: `relay:${spec.tag}`, readinessProbe }, labels);
      return untilRolledOut(ctx, await ctx.apply(Deployment, deployment));
    },
  }),
);
