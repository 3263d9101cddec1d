# `trimtab manifests` wrote config/rbac/metrics_roles.yaml. Edit the TypeScript, not this file.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rediscache-operator-metrics-auth-role
  labels:
    app.kubernetes.io/name: rediscache-operator
rules:
  - apiGroups:
      - authentication.k8s.io
    resources:
      - tokenreviews
    verbs:
      - create
  - apiGroups:
      - authorization.k8s.io
    resources:
      - subjectaccessreviews
    verbs:
      - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rediscache-operator-metrics-auth-rolebinding
  labels:
    app.kubernetes.io/name: rediscache-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: rediscache-operator-metrics-auth-role
subjects:
  - kind: ServiceAccount
    name: rediscache-operator-controller-manager
    namespace: rediscache-operator-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rediscache-operator-metrics-reader
  labels:
    app.kubernetes.io/name: rediscache-operator
rules:
  - nonResourceURLs:
      - /metrics
    verbs:
      - get
