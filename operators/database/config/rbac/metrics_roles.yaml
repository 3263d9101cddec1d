# `trimtab manifests` wrote config/rbac/metrics_roles.yaml. Edit the TypeScript, not this file.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: database-operator-metrics-auth-role
  labels:
    app.kubernetes.io/name: database-operator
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
  name: database-operator-metrics-auth-rolebinding
  labels:
    app.kubernetes.io/name: database-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: database-operator-metrics-auth-role
subjects:
  - kind: ServiceAccount
    name: database-operator-controller-manager
    namespace: database-operator-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: database-operator-metrics-reader
  labels:
    app.kubernetes.io/name: database-operator
rules:
  - nonResourceURLs:
      - /metrics
    verbs:
      - get
