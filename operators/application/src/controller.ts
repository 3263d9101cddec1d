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
    ]).catch((error: Error) => {
      // Status is written after a throw too, so `kubectl get` shows that something is wrong.
      status.phase ??= "Pending";
      status.message = error.message;
      throw error;
    });
    await ctx.prune();

    const { phase, message, reason } = judge(deployment, service, status.phase === "Running");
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
});
