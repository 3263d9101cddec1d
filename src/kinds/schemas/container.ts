import type { IProbe } from "kubernetes-models/v1/Probe";
import type { IResourceRequirements } from "kubernetes-models/v1/ResourceRequirements";
import * as z from "zod";
import { listMap, quantity } from "../../resource/schema/helpers.ts";
import { count, type Embedded, optional, requiredText, text, texts } from "./fields.ts";

/** The CPU, memory and other resources of a container. */
export function resourceRequirements(): Embedded<IResourceRequirements> {
  const amounts = z.record(z.string(), quantity());
  const claim = z.object({
    name: requiredText("The name of one of the pod's resource claims."),
    request: text("One request of that claim; all of them if unset."),
  });
  return z.object({
    requests: optional(amounts, "What is set aside for the container, by resource: cpu, memory and so on."),
    limits: optional(amounts, "The most that the container may use, by resource."),
    claims: optional(listMap(z.array(claim), ["name"]), "The claimed devices that the container uses."),
  });
}

/** A liveness, readiness or startup check of a container. */
export function probe(): Embedded<IProbe> {
  const number = z.int32().min(1).max(65535);
  const port = z.union([number, z.string().min(1).max(15)]).describe("The container's port, by number or name.");
  const host = text("The host to connect to; the pod's address if unset.");
  const header = z.object({ name: requiredText("The header's name."), value: z.string().describe("Its value.") });
  return z.object({
    exec: optional(
      z.object({ command: texts("The program and its arguments. No shell is used.") }),
      "Passes if a command in the container exits with 0.",
    ),
    httpGet: optional(
      z.object({
        port,
        host,
        path: text("The path to request."),
        scheme: optional(z.enum(["HTTP", "HTTPS"]), "HTTP if unset."),
        httpHeaders: optional(z.array(header), "Headers to send."),
      }),
      "Passes if a GET request gets a status from 200 to 399.",
    ),
    tcpSocket: optional(z.object({ port, host }), "Passes if a TCP connection opens."),
    grpc: optional(
      z.object({ port: number.describe("The container's port."), service: text("The service to ask about.") }),
      "Passes if the gRPC health service says so.",
    ),
    initialDelaySeconds: count("How long after the container starts to begin."),
    periodSeconds: count("The time between checks; 10 if unset."),
    timeoutSeconds: count("How long one check may take; 1 if unset."),
    successThreshold: count("Passes in a row that end a failure; 1 if unset."),
    failureThreshold: count("Failed checks in a row that make a failure; 3 if unset."),
    terminationGracePeriodSeconds: optional(
      z.int().min(1),
      "How long a failed container gets to stop; the pod's grace period if unset.",
    ),
  });
}
