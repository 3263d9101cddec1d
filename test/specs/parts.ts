// Valid pieces of specs. Between them they set nearly every field, so that one edit reaches each check of the server's.
const selector = {
  matchLabels: { "example.com/team": "shop" },
  matchExpressions: [
    { key: "tier", operator: "In", values: ["web"] },
    { key: "canary", operator: "DoesNotExist" },
  ],
};
const nodeTerm = {
  matchExpressions: [
    { key: "topology.kubernetes.io/zone", operator: "NotIn", values: ["a", "b"] },
    { key: "cores", operator: "Gt", values: ["8"] },
  ],
  matchFields: [{ key: "metadata.name", operator: "In", values: ["node-1.example"] }],
};
const podTerm = {
  topologyKey: "kubernetes.io/hostname",
  labelSelector: selector,
  namespaces: ["shop"],
  namespaceSelector: {},
  matchLabelKeys: ["app.kubernetes.io/name"],
  mismatchLabelKeys: ["app"],
};
const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

const placement = [
  { imagePullSecrets: [{ name: "registry" }, { name: "mirror" }, { name: "registry" }] },
  { nodeSelector: { "kubernetes.io/os": "linux", spot: "" } },
  { tolerations: [{ key: "example.com/gpu", value: "yes", effect: "NoSchedule" }, { operator: "Exists" }] },
  { tolerations: [{ key: "down", operator: "Exists", effect: "NoExecute", tolerationSeconds: 30 }] },
  { affinity: { nodeAffinity: { [REQUIRED]: { nodeSelectorTerms: [nodeTerm] } } } },
  { affinity: { nodeAffinity: { [PREFERRED]: [{ weight: 5, preference: nodeTerm }] } } },
  { affinity: { podAffinity: { [REQUIRED]: [podTerm] } } },
  { affinity: { podAntiAffinity: { [PREFERRED]: [{ weight: 100, podAffinityTerm: podTerm }] } } },
];

const amounts = [
  { requests: { cpu: "100m", memory: "1Gi", "ephemeral-storage": 1000 }, limits: { cpu: 1, memory: "1024Mi" } },
  { requests: { "example.com/gpu": 1 }, limits: { "example.com/gpu": "1", "example.com/nic": "2000m" } },
  { requests: { memory: "64Mi", "hugepages-2Mi": "4Mi" }, limits: { "hugepages-2Mi": 4194304 } },
];
const resources = amounts.map((each) => ({ resources: each }));

const env = [
  { name: "DATABASE_HOST", value: "$(HOST)" },
  { name: "a.b-c", valueFrom: { configMapKeyRef: { name: "settings.v1", key: ".env", optional: true } } },
  { name: "TOKEN", valueFrom: { secretKeyRef: { name: "token", key: "A_b-1" } } },
  { name: "IP", valueFrom: { fieldRef: { apiVersion: "v1", fieldPath: "status.podIP" } } },
  { name: "TEAM", valueFrom: { fieldRef: { fieldPath: "metadata.labels['example.com/team']" } } },
  { name: "CORES", valueFrom: { resourceFieldRef: { resource: "limits.cpu", divisor: "1m" } } },
  { name: "HEAP", valueFrom: { resourceFieldRef: { resource: "limits.memory", divisor: "1Mi" } } },
  { name: "DISK", valueFrom: { resourceFieldRef: { resource: "requests.ephemeral-storage", divisor: "0" } } },
].map((variable) => ({ env: [variable] }));

const identity = [
  { runAsUser: 1000, runAsNonRoot: true, seLinuxOptions: { level: "s0:c1,c2" } },
  { seccompProfile: { type: "Localhost", localhostProfile: "profiles/a.json" } },
  { seccompProfile: { type: "RuntimeDefault" }, appArmorProfile: { type: "Localhost", localhostProfile: "app" } },
  { windowsOptions: { runAsUserName: "NT AUTHORITY\\NETWORK SERVICE", hostProcess: false } },
  { windowsOptions: { gmsaCredentialSpec: "{}", gmsaCredentialSpecName: "web" } },
];
const security = [
  ...identity,
  { allowPrivilegeEscalation: false, privileged: false, capabilities: { add: ["SYS_ADMIN"], drop: ["ALL"] } },
  { procMount: "Default" },
].map((securityContext) => ({ securityContext }));

const probes = [
  { exec: { command: ["test", "-f", "/ready"] }, successThreshold: 1 },
  { httpGet: { port: "http", path: "/", scheme: "HTTPS", httpHeaders: [{ name: "X-Probe", value: "1" }] } },
  { tcpSocket: { port: 8080 }, periodSeconds: 0 },
  { grpc: { port: 9000, service: "" } },
].flatMap((probe) => [{ readinessProbe: probe }, { livenessProbe: { ...probe, terminationGracePeriodSeconds: 5 } }]);

const items = (...paths: string[]) => paths.map((path) => ({ key: "a", path, mode: 0o400 }));
const facts = [
  { path: "labels", fieldRef: { fieldPath: "metadata.labels" } },
  { path: "note", fieldRef: { fieldPath: "metadata.annotations['Example.com/Note']" } },
  { path: "cpu", resourceFieldRef: { containerName: "app", resource: "requests.cpu", divisor: 1 } },
];
const snapshot = { apiGroup: "snapshot.storage.k8s.io", kind: "VolumeSnapshot", name: "nightly" };
const claim = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
const ephemeral = (spec: object, metadata?: object) => ({
  ephemeral: { volumeClaimTemplate: { metadata, spec: { ...claim, ...spec } } },
});
const secretRef = { name: "storage" };
const iqn = "iqn.2001-04.com.example:disk1";
const volumes = [
  {},
  { emptyDir: { medium: "Memory", sizeLimit: "1Gi" } },
  { configMap: { name: "settings", items: items("conf/.a", "b..c"), defaultMode: 0o644 } },
  { secret: { secretName: "token", items: items("token") } },
  { downwardAPI: { items: facts } },
  {
    projected: {
      sources: [
        { configMap: { name: "settings", items: items("a", "b") } },
        { configMap: { name: "whole" } },
        { secret: { name: "token", items: items("c") } },
        { downwardAPI: { items: facts } },
      ],
    },
  },
  { projected: { sources: ["a", "b"].map((path) => ({ clusterTrustBundle: { path, name: "roots" } })) } },
  { projected: { sources: [{ serviceAccountToken: { path: "token", expirationSeconds: 600 } }] } },
  { projected: { sources: [{ clusterTrustBundle: { path: "ca", name: "example.com:ca:live" } }] } },
  { projected: { sources: [{ clusterTrustBundle: { path: "ca", signerName: "example.com/ca", labelSelector: {} } }] } },
  { projected: { sources: [{ podCertificate: { signerName: "example.com/ca", keyType: "ED25519", keyPath: "k" } }] } },
  { persistentVolumeClaim: { claimName: "data" } },
  ephemeral({ storageClassName: "" }, { labels: { team: "shop" }, annotations: { "Example.com/note": "any text" } }),
  ephemeral({ storageClassName: "fast", volumeAttributesClassName: "gold", selector }),
  ephemeral({ dataSource: snapshot, dataSourceRef: snapshot }),
  ephemeral({ dataSourceRef: { kind: "PersistentVolumeClaim", name: "data", namespace: "shop" } }),
  { hostPath: { path: "/var/log/", type: "Directory" } },
  { nfs: { server: "files.example", path: "/export" } },
  { csi: { driver: "secrets.csi.k8s.io", volumeAttributes: { class: "a" }, nodePublishSecretRef: secretRef } },
  { image: { reference: "example/model:1" } },
  { awsElasticBlockStore: { volumeID: "vol-1", partition: 1, fsType: "ext4", readOnly: true } },
  { azureDisk: { diskName: "a", diskURI: "/subscriptions/a", kind: "Managed", cachingMode: "None" } },
  { azureFile: { secretName: "storage", shareName: "a" } },
  { cephfs: { monitors: ["192.0.2.1:6789"], path: "/", secretFile: "/key", user: "a", secretRef } },
  { cinder: { volumeID: "a", secretRef } },
  { fc: { targetWWNs: ["500a0982991b8dc5"], lun: 2 } },
  { flexVolume: { driver: "example/lvm", options: { size: "1" }, secretRef } },
  { gcePersistentDisk: { pdName: "a", partition: 0 } },
  { gitRepo: { repository: "https://git.example/a", revision: "main", directory: "." } },
  { iscsi: { targetPortal: "192.0.2.1:3260", iqn, initiatorName: iqn, lun: 0, chapAuthSession: true, secretRef } },
  { portworxVolume: { volumeID: "a" } },
  { rbd: { monitors: ["192.0.2.1:6789"], image: "a", pool: "b", keyring: "/key" } },
  { vsphereVolume: { volumePath: "[store] a.vmdk", storagePolicyName: "gold" } },
].map((source) => ({ volumes: [{ name: "data", ...source }] }));

const scratch = { volumes: [{ name: "data", emptyDir: {} }] };
const mounts = [
  { subPath: "a/b", readOnly: true, recursiveReadOnly: "IfPossible" },
  { subPathExpr: "$(POD)", mountPropagation: "HostToContainer" },
].map((mount) => ({ ...scratch, volumeMounts: [{ name: "data", mountPath: "/data", ...mount }] }));

const secrets = { credentialsSecret: "login", headersSecret: "headers.v1" };

/** By kind: the fields that it requires, and the pieces. */
export const PARTS = {
  Application: {
    base: { image: "example:1", port: 8080 },
    parts: [
      { expose: "NodePort", replicas: 0, version: "1.0", environment: "", serviceAccountName: "web" },
      { ingress: { host: "*.shop.example", path: "/api/v1.0/", secretName: "tls", className: "edge" } },
      { ingress: { host: "10.shop.example", path: "/.well-known" } },
      { command: ["sh", "-c"], args: ["exit 0", ""] },
      { envFrom: [{ prefix: "APP_", configMapRef: { name: "settings" } }, { secretRef: { name: "token" } }] },
      { ...scratch, env: [{ name: "A", valueFrom: { fileKeyRef: { volumeName: "data", path: "env", key: "A" } } }] },
      { podSecurityContext: { fsGroup: 1, supplementalGroups: [2], seLinuxChangePolicy: "Recursive" } },
      { podSecurityContext: { sysctls: [{ name: "net.ipv4.tcp_syncookies", value: "1" }] } },
      {
        ...scratch,
        volumeMounts: [{ name: "data", mountPath: "/data", mountPropagation: "Bidirectional" }],
        securityContext: { privileged: true },
      },
      ...identity.map((podSecurityContext) => ({ podSecurityContext })),
      ...[env, resources, security, probes, volumes, mounts, placement].flat(),
    ],
  },
  WebApp: {
    base: { name: "Shop", image: "example:1" },
    parts: [
      { database: { host: "db", name: "$(shop)", credentialsSecret: "db" }, ...env[0] },
      { autoScaling: { minReplicas: 2, maxReplicas: 3 }, size: "large", healthCheck: { path: "/up" } },
      { ingress: { host: "shop.example", tls: true, tlsSecret: "tls" }, ingressClassName: "edge" },
      ...[env, resources, security, placement].flat(),
    ],
  },
  OpsCheck: {
    base: { schedule: "*/5 * * * *", image: "example:1", targets: [{ type: "tcp", name: "db", address: "db:1" }] },
    parts: [
      { schedule: "0,30 1-5/2 ? jan-MAR sun", timeZone: "Etc/GMT+1" },
      { schedule: "@every 1h30m", caBundle: "-----BEGIN CERTIFICATE-----\n", activeDeadlineSeconds: 60 },
      { targets: [{ type: "http", name: "api", url: "https://api.example/", ...secrets }] },
      { targets: [{ type: "kubernetes_pods", name: "web", namespace: "shop", labelSelector: "a=b", minReady: 1 }] },
      ...resources,
      ...placement,
    ],
  },
  RedisCache: {
    base: { version: "7.2" },
    parts: [
      { replicas: 3, persistence: { enabled: true, storageClassName: "fast", capacity: "10Gi" } },
      { tls: { allowPlaintext: false } },
      { imageRepository: "registry.example/redis", masterConfig: { config: { "io-threads": 2, hz: "20" } } },
      ...amounts.map((resources) => ({ masterConfig: { resources }, slaveConfig: { resources } })),
      ...amounts.map((resources) => ({ slaveConfig: { resources } })),
      { masterConfig: { resources: amounts[1] }, slaveConfig: { resources: { limits: { "example.com/gpu": 2 } } } },
      { slaveConfig: { resources: { limits: { memory: 0, "hugepages-2Mi": "4Mi" } } } },
      ...placement,
    ],
  },
  Database: {
    base: { engine: "postgres", version: "16.4", databaseName: "shop" },
    parts: [
      { engine: "mysql", version: "8.4", storageClassName: "fast", imageRepository: "registry.example/mysql" },
      { users: ["app_user", "App User", "é"].map((username) => ({ username, passwordSecret: "password" })) },
      { backup: { interval: "6h", storagePath: "s3://backups/shop", credentialsSecret: "s3" }, storageGB: 100 },
      { storageGB: 65_536, resources: { requests: { cpu: "250m" }, limits: { cpu: 3, memory: "3Gi" } } },
      { parameters: { work_mem: "8MB", max_connections: 50 }, extensions: ["pg_trgm"], tls: { allowPlaintext: true } },
      ...placement,
    ],
  },
};
