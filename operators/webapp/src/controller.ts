import { defineController, type Result } from "trimtab";
import { Deployment, HorizontalPodAutoscaler, Ingress, Secret, Service } from "trimtab/kinds";
import { autoscalerFor, deploymentFor, ingressFor, serviceFor } from "./children.ts";
import type { WebAppMetrics } from "./metrics.ts";
import { isMoving } from "./moving.ts";
import { observePassword } from "./password.ts";
import { reportProgress } from "./progress.ts";
import { WebApp } from "./webapp.ts";

export const webApps = defineController(WebApp, {
  owns: [Deployment, Service, Ingress, HorizontalPodAutoscaler],
  reads: [Secret],
  otherClusters: true,
  pausing: { conditions: ["DeploymentReady", "ServiceReady", "IngressReady"] },

  async reconcile(app, ctx): Promise<Result> {
    const { name, namespace, annotations } = app.metadata;
    const { database, autoScaling } = app.spec;
    // This stands until the run has seen better, so a throw leaves no stale claim behind.
    ctx.condition("DeploymentReady", "Unknown", "NotObserved", "See the Ready condition.");

    const target = annotations?.["target-cluster"] || undefined;
    const cluster = target ? await ctx.cluster(target) : ctx;
    if (ctx.status.cluster !== target) {
      ctx.status.cluster = target;
      await ctx.saveStatus();
    }

    const password = await observePassword(app, cluster);
    if (!database) ctx.removeCondition("CredentialsReady");
    else
      ctx.condition(
        "CredentialsReady",
        !password.missing,
        password.missing ? "SecretMissing" : "SecretFound",
        password.missing,
      );

    const initial = autoScaling && { spec: { replicas: autoScaling.minReplicas } };
    const [deployment, , ingress] = await Promise.all([
      cluster.apply(Deployment, deploymentFor(app, password.revision), { initial }),
      cluster.apply(Service, serviceFor(app)),
      app.spec.ingress && cluster.apply(Ingress, ingressFor(app, app.spec.ingress)),
      autoScaling && cluster.apply(HorizontalPodAutoscaler, autoscalerFor(app, autoScaling)),
    ]);

    const rollout = reportProgress(ctx, deployment);
    ctx.status.serviceURL = `http://${name}.${namespace}.svc.${cluster.clusterDomain}`;
    ctx.condition("ServiceReady", true, "Applied", "The Service is in place.");
    const { hostname, ip } = ingress?.status?.loadBalancer?.ingress?.[0] ?? {};
    if (!ingress) ctx.removeCondition("IngressReady");
    else
      ctx.condition(
        "IngressReady",
        true,
        "Applied",
        `The Ingress is in place. Its address: ${hostname ?? ip ?? "none yet"}.`,
      );

    // This prunes in every cluster, so after a change of target it waits until the new pods can take over.
    const isServing = rollout.state === "complete" && !password.missing;
    if (isServing || !(await isMoving(app, ctx, target))) await ctx.prune();
    if (password.missing) return ctx.waiting("SecretMissing", password.missing);
    if (rollout.state !== "complete") return ctx.waiting(rollout.reason, rollout.message);
  },

  summarize(status, { type, reason, interrupted, deleting }): void {
    if (reason === "Paused") status.phase = "Paused";
    else if (interrupted || deleting) status.phase = type === "failed" || type === "stalled" ? "Failed" : "Pending";
  },

  afterRun: (run, { metrics }: { metrics: WebAppMetrics }): void => metrics.record(run),
  forget: (app, { metrics }): void => metrics.forget(app),
});
