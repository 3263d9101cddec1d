import { type Deployment, rolloutOf, type Service } from "trimtab/kinds";

type Phase = "Pending" | "Running" | "Failed" | "Paused";

interface Judgement {
  readonly phase: Phase;
  readonly message: string;
  /** Why it is not ready. Absent when it is. */
  readonly reason?: string;
}

export function judge(deployment: Deployment, service: Service, previous: Phase | undefined): Judgement {
  const { state, reason, available, message } = rolloutOf(deployment);
  if (state === "failed") return { phase: "Failed", reason, message };
  const lacksAddress = service.spec?.type === "LoadBalancer" && !service.status?.loadBalancer?.ingress?.length;
  if (state === "progressing") {
    // A failure or a pause in between does not make a later rollout the first.
    const wasInterrupted = previous === "Failed" || previous === "Paused";
    const isLater = previous === "Running" || (wasInterrupted && (deployment.metadata.generation ?? 1) > 1);
    const staysUp = isLater && !lacksAddress && (available > 0 || deployment.spec?.replicas === 0);
    return { phase: staysUp ? "Running" : "Pending", reason, message };
  }
  if (lacksAddress)
    return { phase: "Pending", reason: "AwaitingAddress", message: "The load balancer has no address yet" };
  return { phase: "Running", message };
}
