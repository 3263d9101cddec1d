// These take whatever the API server wrote, so they have no bounds of their own.
import type { IDeploymentStatus } from "kubernetes-models/apps/v1/DeploymentStatus";
import type { IServiceStatus } from "kubernetes-models/v1/ServiceStatus";
import * as z from "zod";
import { timeSchema } from "../../resource/status-schema.ts";
import { count, type Embedded, optional, text } from "./fields.ts";

/** The whole status of a Deployment. */
export function deploymentStatus(): Embedded<IDeploymentStatus> {
  const condition = z.object({
    type: z.string().describe("Available, Progressing or ReplicaFailure."),
    status: z.string().describe("True, False or Unknown."),
    reason: text("Why, for programs."),
    message: text("Why, for people."),
    lastTransitionTime: optional(timeSchema(), "When the status last changed."),
    lastUpdateTime: optional(timeSchema(), "When the condition was last written."),
  });
  return z.object({
    observedGeneration: optional(z.int(), "The generation of the Deployment that this describes."),
    replicas: count("Pods that exist and are not terminating."),
    updatedReplicas: count("Pods of the current template."),
    readyReplicas: count("Pods that are ready."),
    availableReplicas: count("Pods that have been ready for minReadySeconds."),
    unavailableReplicas: count("Pods that are wanted and not available."),
    terminatingReplicas: count("Pods that are shutting down."),
    collisionCount: count("How often the name of a new ReplicaSet was taken."),
    conditions: optional(z.array(condition), "The state of the Deployment."),
  });
}

/** The whole status of a Service. */
export function serviceStatus(): Embedded<IServiceStatus> {
  const port = z.object({
    port: z.int32().describe("The port's number."),
    protocol: z.enum(["TCP", "UDP", "SCTP"]).describe("Its protocol."),
    error: text("What is wrong with it, if anything."),
  });
  const address = z.object({
    ip: text("An IP address of the load balancer."),
    hostname: text("A host name of the load balancer."),
    ipMode: text("VIP if traffic arrives addressed to that IP, or Proxy."),
    ports: optional(z.array(port), "The state of each port."),
  });
  const condition = z.object({
    type: z.string().describe("What the condition is about."),
    status: z.string().describe("True, False or Unknown."),
    reason: z.string().describe("Why, for programs."),
    message: z.string().describe("Why, for people."),
    lastTransitionTime: timeSchema().describe("When the status last changed."),
    observedGeneration: optional(z.int(), "The generation of the Service that it was judged for."),
  });
  return z.object({
    loadBalancer: optional(
      z.object({ ingress: optional(z.array(address), "Where it can be reached.") }),
      "The load balancer, if the Service has one.",
    ),
    conditions: optional(z.array(condition), "The state of the Service."),
  });
}
