# `trimtab manifests` wrote config/chart/values.yaml. Edit the TypeScript, not this file.

# The operator's image. A digest, if given, pins the tag.
image:
  repository: controller
  tag: latest
  digest: ""
  pullPolicy: ""
imagePullSecrets: []

# One leads, and the others stand by.
replicas: 2

# Watch only these namespaces, which must exist, with a Role in each. Empty means all.
namespaces: []

# More flags and environment variables for the operator.
args: []
env: []

# More files for the operator, such as a CA bundle.
volumes: []
volumeMounts: []

# Node's heap follows the memory limit, unless env sets NODE_OPTIONS.
resources:
  requests:
    cpu: 50m
    memory: 128Mi
  limits:
    memory: 512Mi

# Keep it above the operator's --graceful-shutdown-timeout.
terminationGracePeriodSeconds: 30

# On OpenShift, set runAsUser and runAsGroup to null.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile:
    type: RuntimeDefault

# Added to the pods and to their ServiceAccount.
podLabels: {}
podAnnotations: {}
serviceAccount:
  annotations: {}

# Where the pods run.
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
topologySpreadConstraints:
  - topologyKey: kubernetes.io/hostname
    maxSkew: 1
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels:
        app.kubernetes.io/name: opscheck-operator
        control-plane: controller-manager
    matchLabelKeys:
      - pod-template-hash

# Install and upgrade the CRDs. Uninstalling never removes them.
crds: true

# Let Kubernetes' view, edit and admin roles cover the operator's namespaced resources.
aggregateRoles: false

# Needs the Prometheus Operator. Its Prometheus may select monitors by label.
serviceMonitor:
  enabled: false
  labels: {}
