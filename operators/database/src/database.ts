import { defineResource, immutable, listMap, type ObjectOf, rule, strictOnWrite, z } from "trimtab";
import * as k8s from "trimtab/kinds";
import { replication } from "./in-cluster/replication-record.ts";
import { tls } from "./tls/schema.ts";
import { MOST_STORAGE_GB, tuningFields, tuningRules } from "./tuning/fields.ts";

export const providerName = z.enum(["in-cluster", "aws-rds"]);

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it refuses.
const NAME = /^[^\x00-\x20\x7f]([^\x00-\x1f\x7f]*[^\x00-\x20\x7f])?$/u;

/** Any text will do, as it is always quoted. PostgreSQL would cut a longer name short without a word. */
function sqlName(reserved: string): z.ZodString {
  const name = z.string().min(1).max(63).regex(NAME, "A name has no control characters or outer spaces");
  return rule(
    name,
    { rule: "size(bytes(self)) <= 63", message: "must be at most 63 bytes" },
    { rule: `!self.matches('(?i)^(${reserved})$')`, message: "is reserved for the engine or the operator" },
  );
}

const s3Path = z
  .string()
  .max(900)
  .regex(/^s3:\/\/[a-z0-9][a-z0-9.-]{1,61}[a-z0-9](\/.*)?$/u, 'A path looks like "s3://bucket/folder"');

const user = z.object({
  username: sqlName("trimtab_.*|pg_.*|rds_.*|rds(repl|top)?admin|mysql[.].*|postgres|root|public|none").describe(
    "The name to log in with. MySQL allows 32 characters.",
  ),
  role: z
    .enum(["readonly", "readwrite", "admin"])
    .default("readonly")
    .describe("readonly reads rows, readwrite also changes them, and admin also makes and drops tables."),
  passwordSecret: k8s.objectName().describe("A Secret whose key password is this user's password."),
});

const backup = z.object({
  enabled: z
    .boolean()
    .default(true)
    .describe("Whether backups are made at intervals, and PostgreSQL's WAL is archived."),
  interval: z
    .string()
    .regex(/^[1-9]\d{0,3}[hd]$/, 'An interval looks like "6h" or "7d"')
    .default("24h")
    .describe("The time between backups, in hours (6h) or days (7d)."),
  retentionDays: z
    .int()
    .min(1)
    .max(30)
    .default(7)
    .describe("How many days back you can restore. The newest backup is always kept."),
  storagePath: s3Path
    .optional()
    .describe("Where dumps and PostgreSQL's archive go. RDS makes snapshots instead, and needs none."),
  credentialsSecret: k8s
    .objectName()
    .optional()
    .describe("A Secret with accessKeyId and secretAccessKey for that path, and optionally endpoint and region."),
});

const restoreFrom = rule(
  z.object({
    path: s3Path
      .optional()
      .describe(
        "In the cluster: a dump, a Database's folder for its newest dump or for time, or an archive for its very end.",
      ),
    credentialsSecret: k8s.objectName().optional().describe("For that path, if not backup.credentialsSecret."),
    snapshot: z.string().min(1).max(255).optional().describe("On RDS: a snapshot of a Database in this namespace."),
    database: k8s
      .serviceName()
      .optional()
      .describe("On RDS: a Database of this namespace, which may be deleted, as of time or else its latest moment."),
    time: z.iso
      .datetime({ offset: true })
      // The API server's own check of the format lets through forms that neither its rules nor the operator can read.
      .regex(
        /^[-\d]{10}T[:\d]{8}(\.\d{1,9})?(Z|[-+]([01]\d|2[0-3]):[0-5]\d)$/,
        "A time looks like 2030-01-31T09:30:00Z",
      )
      .optional()
      .describe("The moment to restore, with its offset, as in 2030-01-31T09:30:00Z. It goes with path or database."),
  }),
  {
    rule: "[has(self.path), has(self.snapshot), has(self.database)].exists_one(given, given)",
    message: "needs one of path, snapshot and database",
  },
  { rule: "!has(self.time) || !has(self.snapshot)", message: "time goes with path or database, not with snapshot" },
);

const rds = z.object({
  parameterGroup: z
    .string()
    .max(255)
    .regex(/^(default\.[a-z0-9.]+|[A-Za-z](-?[A-Za-z0-9])*)$/, "A name has letters, digits and single hyphens")
    .optional()
    .describe("An existing DB parameter group. Without it, an instance keeps its group, also through a restore."),
  extendedSupport: z
    .boolean()
    .optional()
    .describe(
      "Whether to pay for RDS Extended Support once the major version's standard support ends, rather than have RDS " +
        "upgrade it. Without it, a new instance is not enrolled, and an existing one keeps its setting.",
    ),
});

const fields = z.object({
  engine: immutable(z.enum(["postgres", "mysql"])).describe("The kind of server. It cannot be changed."),
  version: z
    .string()
    .regex(/^[1-9]\d?\.(0|[1-9]\d?)$/, 'A version is MAJOR.MINOR, such as "16.4" or "8.4"')
    .describe("The engine's MAJOR.MINOR."),
  databaseName: immutable(
    sqlName("trimtab(_.*)?|postgres|template[01]|rdsadmin|mysql|sys|(information|performance)_schema"),
  ).describe("The database that users connect to. It cannot be changed."),
  storageGB: rule(z.int().min(1).max(MOST_STORAGE_GB), { rule: "self >= oldSelf", message: "can only grow" })
    .default(1)
    .describe("The size of each volume, in GiB. It can only grow. RDS gives at least 20."),
  instanceSize: z.enum(["small", "medium", "large"]).default("small").describe("How much CPU and memory it has."),
  ...tuningFields,
  highAvailability: z
    .boolean()
    .default(true)
    .describe("Three PostgreSQL pods with failover, or Multi-AZ on RDS. MySQL in the cluster stays one pod."),
  users: listMap(z.array(user).max(50), ["username"]).optional().describe("Who may log in."),
  tls: tls.optional().describe("In the cluster: the certificate, and whether clients must use TLS."),
  backup: backup.prefault({}).describe("Dumps in S3-compatible storage, or snapshots on RDS."),
  provider: immutable(providerName, { fromCreation: true })
    .optional()
    .describe("Where it runs, if not where the operator's --default-provider says. It cannot be changed."),
  migrations: k8s
    .objectName()
    .optional()
    .describe(
      "A ConfigMap of SQL migrations, each run once and in order. They may be plain files, or written for a common migration tool.",
    ),
  restoreFrom: restoreFrom.optional().describe("A backup to start from. It is never restored over existing data."),
  deletionPolicy: z
    .enum(["Snapshot", "Retain", "Delete"])
    .default("Snapshot")
    .describe("On deletion, Snapshot backs the data up and then removes it, Retain leaves it, and Delete removes it."),
  deletionProtection: z
    .boolean()
    .default(false)
    .describe(
      "While true, deleting the Database waits and removes nothing. The data also survives the deletion of the namespace.",
    ),
  imageRepository: k8s
    .imageRepository()
    .optional()
    .describe("In the cluster: the image without its tag, if not the engine's name."),
  storageClassName: immutable(k8s.objectName(), { fromCreation: true })
    .optional()
    .describe("In the cluster: the volumes' StorageClass, if not the default. It cannot be changed."),
  ...k8s.podPlacement().shape,
  affinity: k8s.affinity().optional().describe("Where the pods run. By default they prefer separate nodes and zones."),
  rds: rds.optional().describe("Settings that apply only on AWS RDS."),
});

const spec = rule(
  fields,
  {
    rule: "!has(self.tls) || !has(self.provider) || self.provider != 'aws-rds'",
    message: "tls does not apply on RDS, where AWS issues the certificate and rds.parameterGroup can refuse plaintext",
  },
  {
    rule: "self.engine != 'mysql' || !has(self.users) || self.users.all(user, size(user.username) <= 32)",
    message: "MySQL allows a username of at most 32 characters",
  },
  {
    rule: "self.engine != 'mysql' || !has(self.restoreFrom) || !has(self.restoreFrom.time) || !has(self.restoreFrom.path)",
    message: "MySQL in the cluster has no point-in-time recovery, so restoreFrom.time cannot go with a path",
  },
  {
    // A grant holds the name with its wildcards escaped.
    rule: String.raw`self.engine != 'mysql' || size(self.databaseName) + size(self.databaseName.findAll(r'[_%\\]')) <= 64`,
    message: "MySQL allows a databaseName of at most 64 characters, counting each _, % and backslash twice",
  },
  ...tuningRules,
);

export const Database = defineResource({
  group: "db.example.com",
  version: "v1alpha1",
  kind: "Database",
  shortNames: ["db"],
  description: "A PostgreSQL or MySQL database, in the cluster or on AWS RDS, with its users, migrations and backups.",
  // A StatefulSet puts its name and a hash in a label.
  nameSchema: k8s.serviceName().max(52),
  spec: strictOnWrite(spec),
  status: z.object({
    phase: z
      .enum(["Pending", "Provisioning", "Running", "Failed", "Deleting", "Paused"])
      .describe("The state in one word."),
    provider: providerName.describe("Where it runs."),
    endpoint: z.string().describe("The host that clients connect to."),
    port: z.int().describe("The port that clients connect to."),
    storageUsed: z.string().describe("The size of the tables and indexes, as the server reports it."),
    lastBackup: z.iso.datetime().describe("The time of the data in the newest complete backup."),
    lastBackupLocation: z.string().describe("That backup's path or snapshot, for restoreFrom."),
    recoveryWindow: z
      .object({
        from: z.iso.datetime().describe("The earliest moment."),
        to: z.iso.datetime().describe("The latest moment that is known to be stored."),
        path: z.string().optional().describe("In the cluster: the archive, for restoreFrom.path."),
      })
      .describe("The moments that restoreFrom.time can name."),
    lastMigration: z.string().describe("The last file of spec.migrations that has run."),
    users: z
      .array(
        z.object({
          username: z.string().describe("The user's name."),
          secret: z.string().describe("The Secret with all that this user needs to connect."),
        }),
      )
      .describe("The users who can log in."),
    replication: replication.describe("In the cluster: the operator's record of which pod is the primary."),
  }),
  columns: { Engine: ".spec.engine", Version: ".spec.version", Phase: ".status.phase", Endpoint: ".status.endpoint" },
});

export type Database = ObjectOf<typeof Database>;
export type Engine = Database["spec"]["engine"];
export type ProviderName = z.infer<typeof providerName>;
export type Role = z.infer<typeof user>["role"];
