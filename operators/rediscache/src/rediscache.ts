import {
  defineResource,
  immutable,
  intOrString,
  maxEntries,
  type ObjectOf,
  quantity,
  rule,
  strictOnWrite,
  z,
} from "trimtab";
import * as k8s from "trimtab/kinds";
import { MANAGED_KEYS } from "./config-keys.ts";

const managedKeysInUse = `${JSON.stringify(MANAGED_KEYS)}.filter(key, key in self)`;

const config = strictOnWrite(
  rule(maxEntries(z.record(z.string(), intOrString()), 200), {
    rule: `size(${managedKeysInUse}) == 0`,
    message: "has a key that the operator manages",
    messageExpression: `'cannot set %s, which the operator manages'.format([${managedKeysInUse}[0]])`,
  }),
  // Earlier releases took these, so a stored one stands in the way of no other edit.
  {
    rules: [
      {
        rule: "self.all(key, !key.startsWith('tls-'))",
        message: "cannot set a key that starts with tls-, which the operator manages. Use spec.tls",
      },
    ],
  },
);

const role = z.object({
  resources: k8s
    .resourceRequirements()
    .optional()
    .describe("CPU and memory. Any pod may become master, so each gets the larger of the two roles' amounts."),
  config: config
    .optional()
    .describe("Redis settings for the pods in this role, by their names in redis.conf. Values take no extra quotes."),
});

const persistence = z.object({
  enabled: immutable(z.boolean())
    .default(false)
    .describe("Whether each pod keeps an append-only file on a volume. It cannot be changed."),
  storageClassName: immutable(k8s.objectName(), { fromCreation: true })
    .optional()
    .describe("The volumes' StorageClass, if not the cluster's default. It cannot be changed."),
  capacity: strictOnWrite(quantity(), { min: 1, pattern: /^\+?[0.]*[1-9]/ })
    .default("1Gi")
    .describe("The size of each volume. It can grow, and never shrinks."),
  whenDeleted: z
    .enum(["Retain", "Delete"])
    .default("Retain")
    .describe("What happens to the volumes when the RedisCache is deleted."),
});

const tls = z.object({
  secretName: k8s
    .objectName()
    .optional()
    .describe("A Secret with tls.crt, tls.key and ca.crt to serve, in place of a certificate that the operator makes."),
  allowPlaintext: z
    .boolean()
    .optional()
    .describe("Whether port 6379 takes connections without TLS. The default is true. A change restarts the pods."),
});

const version = rule(
  z
    .string()
    .max(64)
    .regex(/^\d{1,3}\.\d{1,3}(\.\d{1,3})?(-[\w.-]+)?$/, 'A version looks like "7.2", "7.2.4" or "7.2-alpine"'),
  { rule: "!self.matches('^0*([0-5][.]|6[.]0*[01]([^0-9]|$))')", message: "must be 6.2 or later" },
);

const spec = z.object({
  version: version.describe("The image's tag: 6.2 or later. It cannot go back to an earlier MAJOR.MINOR."),
  replicas: z.int().min(1).max(15).default(1).describe("How many pods to run, the master included."),
  masterConfig: role.optional().describe("Settings for the master."),
  slaveConfig: role.optional().describe("Settings for the replicas."),
  persistence: persistence.prefault({}).describe("Keeps the data over a restart of every pod."),
  passwordSecret: k8s
    .objectName()
    .optional()
    .describe("A Secret whose key password clients must give. Without it, a password is generated."),
  tls: tls.optional().describe("TLS on port 6380, which needs no set-up."),
  failoverAfterSeconds: z
    .int()
    .min(3)
    .max(3600)
    .default(5)
    .describe("How long a master may be out of reach before it is replaced. One that may be busy gets at least 30."),
  imageRepository: k8s
    .imageRepository()
    .default("redis")
    .describe("The image, without its tag. It needs sh, cat, grep, rm, sleep, redis-server and redis-cli."),
  ...k8s.podPlacement().shape,
  affinity: k8s.affinity().optional().describe("Where the pods run. They prefer separate nodes and zones."),
});

const replication = z.object({
  state: z
    .enum(["Electing", "Promoting", "Serving", "HandingOver"])
    .describe("Serving, or how far a change of master has come."),
  since: z.iso.datetime().describe("When that state began."),
  epoch: z.int().describe("Rises each time a master is chosen."),
  members: z.int().describe("How many pods, counted from the first, may hold a copy."),
  acks: z.int().describe("The master's min-replicas-to-write. A write that WAIT confirms on so many is kept."),
  pod: z.string().optional().describe("The pod that was last chosen as master."),
  runId: z.string().optional().describe("The Redis process that was chosen. A restarted one is not the master."),
  replicationId: z.string().optional().describe("That master's replication ID."),
  successor: z.string().optional().describe("The pod that the master is handing over to."),
  busyUntil: z.iso.datetime().optional().describe("The master was seen to be busy, and is not replaced before then."),
});

export const RedisCache = defineResource({
  group: "cache.example.com",
  version: "v1",
  kind: "RedisCache",
  description: "A Redis master and its replicas, with failover and rolling upgrades.",
  // A StatefulSet puts its name and a hash in a label.
  nameSchema: k8s.serviceName().max(52),
  spec: strictOnWrite(spec),
  rules: [
    {
      rule: "!has(self.spec.tls) || !has(self.spec.tls.secretName) || !(self.spec.tls.secretName in [self.metadata.name + '-tls', self.metadata.name + '-tls-ca'])",
      message: "spec.tls.secretName cannot be NAME-tls or NAME-tls-ca, which the operator writes",
    },
  ],
  status: z.object({
    phase: z
      .enum(["Pending", "Running", "Updating", "Failed", "Terminating", "Paused"])
      .describe("The state in one word."),
    master: z.string().describe("The DNS name of the pod that is the master. Absent while none is."),
    replicas: z.int().describe("How many pods are the master or in step with it."),
    version: z.string().describe("The latest version that a pod has run, and so the format of the data."),
    imageWithoutTls: z.string().describe("The current image, if its Redis was found to have no TLS."),
    highMaxMemory: z
      .boolean()
      .describe(
        "Whether maxmemory defaults to 75% of the limit: the cache never forks, or its data would not fit in less.",
      ),
    replication: replication.describe("The operator's record, from which it resumes after a restart."),
  }),
  columns: { Phase: ".status.phase", Master: ".status.master", Replicas: ".status.replicas", Version: ".spec.version" },
});

export type RedisCache = ObjectOf<typeof RedisCache>;
export type Replication = Readonly<z.infer<typeof replication>>;
