import { defineResource, listMap, type ObjectOf, type Rule, strictOnWrite, z } from "trimtab";
import * as k8s from "trimtab/kinds";

const port = z.int().min(1).max(65535);

// Linux starts no program with a longer argument.
const words = strictOnWrite(z.array(strictOnWrite(z.string(), { max: 131_072 })), { max: 4096 });

const path = strictOnWrite(z.string().max(1024).regex(/^\//, "A path starts with /"), {
  rules: [{ rule: "!self.matches('//|/[.][.]?(/|$)|%2[fF]')", message: "must not have //, %2F, or . or .. as a step" }],
});

const readinessProbe = strictOnWrite(k8s.probe(), {
  rules: [{ rule: "!has(self.terminationGracePeriodSeconds)", message: "takes no terminationGracePeriodSeconds" }],
});

const livenessProbe = strictOnWrite(k8s.probe(), {
  rules: [{ rule: "!has(self.successThreshold) || self.successThreshold <= 1", message: "successThreshold must be 1" }],
});

const betweenFields: Rule[] = [
  {
    rule: "!has(self.volumeMounts) || self.volumeMounts.all(m, !has(m.mountPropagation) || m.mountPropagation != 'Bidirectional') || has(self.securityContext) && has(self.securityContext.privileged) && self.securityContext.privileged",
    message: "Bidirectional needs securityContext.privileged",
    fieldPath: ".volumeMounts",
  },
  {
    rule: "!has(self.env) || self.env.all(e, !has(e.valueFrom) || !has(e.valueFrom.fileKeyRef) || has(self.volumes) && self.volumes.exists(v, v.name == e.valueFrom.fileKeyRef.volumeName && has(v.emptyDir)))",
    message: "each fileKeyRef must name an emptyDir of spec.volumes",
    fieldPath: ".env",
  },
];

const spec = z.object({
  image: k8s.imageReference().describe("The container image to run."),
  port: port.describe("The port that the container listens on, and that the Service offers."),
  replicas: z.int().min(0).max(100).default(1).describe("How many pods to run. 0 runs none."),
  expose: z.enum(["ClusterIP", "NodePort", "LoadBalancer"]).default("ClusterIP").describe("The type of the Service."),
  ingress: z
    .object({
      host: k8s.dnsHost({ wildcard: true }).describe("The host name to answer for."),
      path: path.default("/").describe("The path prefix to answer for."),
      secretName: k8s.objectName().optional().describe("A Secret with a TLS certificate for the host. Turns TLS on."),
      className: k8s.objectName().optional().describe("The IngressClass. The cluster's default if left out."),
    })
    .optional()
    .describe("Routes outside HTTP traffic to the Service."),
  version: k8s.labelValue().optional().describe("Written as the labels version and app.kubernetes.io/version."),
  environment: k8s.labelValue().optional().describe("Written as the label environment."),

  command: words.optional().describe("Replaces the image's entrypoint."),
  args: words.optional().describe("Replaces the image's arguments."),
  env: listMap(z.array(k8s.envVar()).max(256), ["name"]).optional().describe("The container's environment variables."),
  envFrom: z.array(k8s.envFromSource()).max(32).optional().describe("ConfigMaps and Secrets to take variables from."),
  resources: k8s.resourceRequirements().optional().describe("The container's requests and limits."),
  volumes: listMap(z.array(k8s.volume()).max(64), ["name"]).optional().describe("The pod's volumes."),
  volumeMounts: listMap(z.array(k8s.volumeMount()).max(64), ["mountPath"])
    .optional()
    .describe("Where the container sees the volumes."),
  readinessProbe: readinessProbe
    .optional()
    .describe("When a pod takes traffic. By default, once its port accepts a connection."),
  livenessProbe: livenessProbe.optional().describe("When the container is restarted. None by default."),
  securityContext: k8s.securityContext().optional().describe("The container's privileges."),

  podSecurityContext: k8s.podSecurityContext().optional().describe("The pod's user, groups and seccomp profile."),
  serviceAccountName: k8s.objectName().optional().describe("The ServiceAccount that the pods run as."),
  ...k8s.podPlacement().shape,
  progressDeadlineSeconds: z
    .int()
    .min(1)
    .max(86400)
    .default(600)
    .describe("How long a rollout may make no progress before the phase is Failed."),
});

export const Application = defineResource({
  group: "application.mycompany.io",
  version: "v1alpha1",
  kind: "Application",
  shortNames: ["app"],
  description: "A stateless application: a Deployment, its Service and, if asked for, an Ingress.",
  nameSchema: k8s.serviceName(),
  spec: strictOnWrite(spec, { rules: betweenFields }),
  rules: [
    {
      rule: "!has(self.spec.volumeMounts) || has(self.spec.volumes) && self.spec.volumeMounts.all(m, self.spec.volumes.exists(v, v.name == m.name))",
      message: "each mount must name one of spec.volumes",
      fieldPath: ".spec.volumeMounts",
    },
  ],
  status: z.object({
    phase: z.enum(["Pending", "Running", "Failed", "Paused"]).describe("The state in one word."),
    message: z.string().describe("What the phase is waiting for, or why it failed."),
    replicas: z.int().describe("How many pods there are."),
    availableReplicas: z.int().describe("How many pods can take traffic."),
    selector: z.string().describe("The pods' label selector, for autoscalers."),
    deploymentStatus: k8s.deploymentStatus().describe("The status of the Deployment."),
    serviceStatus: k8s.serviceStatus().describe("The status of the Service."),
  }),
  columns: { Phase: ".status.phase", Available: ".status.availableReplicas", Image: ".spec.image" },
  scale: { specReplicas: ".spec.replicas", statusReplicas: ".status.replicas", selector: ".status.selector" },
});

export type Application = ObjectOf<typeof Application>;
