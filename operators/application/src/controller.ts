import { defineController, type Result } from "trimtab";
import { Deployment, Ingress, Service } from "trimtab/kinds";
import { Application } from "./application.ts";
import { deploymentFor, ingressFor, selectorFor, serviceFor } from "./children.ts";
import { judge } from "./phase.ts";

export const applications = defineController(Application, {
  owns: [Deployment, Service, Ingress],

  async reconcile(app, ctx): Promise<Result> {
    const { status } = ctx;
    const [deployment, service] = await Promise.all([
      ctx.apply(Deployment, deploymentFor(app)),
      ctx.apply(Service, serviceFor(app)),
      app.spec.ingress && ctx.apply(Ingress, ingressFor(app, app.spec.ingress)),
    ]);
    await ctx.prune();

    const { phase, message, reason } = judge(deployment, service, status.phase);
    status.phase = phase;
    status.message = message;
    status.replicas = deployment.status?.replicas ?? 0;
    status.availableReplicas = deployment.status?.availableReplicas ?? 0;
    status.selector = Object.entries(selectorFor(app))
      .map(([key, value]) => `${key}=${value}`)
      .join(",");
    status.deploymentStatus = deployment.status;
    status.serviceStatus = service.status;
    if (reason) return ctx.waiting(reason, message);
  },

  // An invalid spec or a failed apply never gets as far as `judge`.
  summarize(status, { type, reason, message, interrupted, deleting }): void {
    if (!interrupted && !deleting) return;
    if (reason === "Paused") status.phase = "Paused";
    else status.phase = type === "failed" || type === "stalled" ? "Failed" : "Pending";
    status.message = message;
  },
});
