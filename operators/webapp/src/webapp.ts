import { defineResource, immutable, listMap, type ObjectOf, rule, strictOnWrite, z } from "trimtab";
import * as k8s from "trimtab/kinds";

const port = z.int().min(1).max(65535);
const replicas = z.int().min(1).max(100);

const database = z.object({
  host: immutable(z.string().min(1).max(253)).describe("Given to the app as DATABASE_HOST. It cannot be changed."),
  port: port.default(5432).describe("Given to the app as DATABASE_PORT."),
  name: z.string().min(1).max(253).describe("Given to the app as DATABASE_NAME."),
  credentialsSecret: k8s
    .objectName()
    .describe("A Secret whose key password is given to the app as DATABASE_PASSWORD. A new password rolls the pods."),
});

const autoScaling = rule(
  z.object({
    minReplicas: replicas.default(1).describe("The fewest pods, and the number that a new app starts with."),
    maxReplicas: z.int().min(1).max(1000).describe("The most pods."),
    targetCPUUtilization: z
      .int()
      .min(1)
      .max(100)
      .default(80)
      .describe("The share of its CPU request that a pod should use, in percent."),
  }),
  { rule: "self.minReplicas <= self.maxReplicas", message: "must not be above maxReplicas", fieldPath: ".minReplicas" },
);

const ingress = rule(
  z.object({
    host: k8s.dnsHost({ wildcard: true }).describe("The host name to answer for."),
    tls: z.boolean().default(false).describe("Whether to serve HTTPS, which needs tlsSecret."),
    tlsSecret: k8s.objectName().optional().describe("A Secret with a TLS certificate for the host."),
  }),
  { rule: "!self.tls || has(self.tlsSecret)", message: "is required when tls is true", fieldPath: ".tlsSecret" },
);

const healthCheck = z.object({
  type: z
    .enum(["HTTP", "TCP", "None"])
    .default("HTTP")
    .describe("HTTP asks for the path, TCP opens the port, and None turns the probes off."),
  path: z
    .string()
    .max(1024)
    .regex(/^\//, "A path starts with /")
    .default("/health")
    .describe("The path that HTTP probes ask for."),
});

const envVar = strictOnWrite(k8s.envVar(), {
  rules: [
    {
      rule: "!has(self.valueFrom) || !has(self.valueFrom.fileKeyRef)",
      message: "fileKeyRef needs a volume, and a WebApp has none",
    },
  ],
});

const v1alpha1 = z.object({
  name: z
    .string()
    .min(1)
    .max(253)
    .describe("A name for people, kept on the children as the annotation webapp.example.com/display-name."),
  image: k8s.imageReference().describe("The container image to run."),
  replicas: replicas.default(1).describe("How many pods to run. Ignored while autoScaling is set."),
  port: port.default(8080).describe("The port that the container listens on. The Service offers it as 80."),
  size: z
    .enum(["small", "medium", "large"])
    .default("small")
    .describe("A preset for the container's requests and limits."),
  resources: k8s
    .resourceRequirements()
    .optional()
    .describe("Overrides single values of the size, up to the operator's ceiling."),
  env: listMap(z.array(envVar).max(256), ["name"])
    .optional()
    .describe("Environment variables. They win over the DATABASE_ ones."),
  database: database.optional().describe("The database that the app uses."),
  autoScaling: autoScaling.optional().describe("Leaves the number of pods to a HorizontalPodAutoscaler."),
  ingress: ingress.optional().describe("Routes outside HTTP traffic to the app."),
  healthCheck: healthCheck.prefault({}).describe("The liveness and readiness probes."),
  ...k8s.podPlacement().shape,
  securityContext: k8s.securityContext().optional().describe("The container's user and privileges."),
  progressDeadlineSeconds: z
    .int()
    .min(1)
    .max(86400)
    .default(600)
    .describe("How long a rollout may make no progress before the phase is Failed."),
});

export const WebApp = defineResource({
  group: "webapp.example.com",
  version: "v1beta1",
  kind: "WebApp",
  shortNames: ["wa"],
  description: "A web application: a Deployment and its Service, with an Ingress and an autoscaler if asked for.",
  nameSchema: k8s.serviceName(),
  spec: strictOnWrite(
    v1alpha1.extend({
      ingressClassName: k8s.objectName().optional().describe("The Ingress's class. The cluster's default if left out."),
    }),
  ),
  status: z.object({
    phase: z.enum(["Pending", "Running", "Updating", "Failed", "Paused"]).describe("The state in one word."),
    availableReplicas: z.int().describe("How many pods can take traffic."),
    serviceURL: z.string().describe("Where the app answers inside its cluster."),
    lastDeployed: z.iso.datetime().describe("When the last rollout completed."),
    deployedRevision: z.string().describe("Identifies the pods of the last rollout. Absent during the next."),
    cluster: z.string().describe("The cluster that the children are in. Absent for the operator's own."),
  }),
  columns: { Phase: ".status.phase", Replicas: ".status.availableReplicas" },
  versions: { v1alpha1: { spec: strictOnWrite(v1alpha1) } },
});

export type WebApp = ObjectOf<typeof WebApp>;
