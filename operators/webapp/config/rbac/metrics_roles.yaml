# `trimtab manifests` wrote config/rbac/metrics_roles.yaml. Edit the TypeScript, not this file.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: webapp-operator-metrics-auth-role
  labels:
    app.kubernetes.io/name: webapp-operator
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
  name: webapp-operator-metrics-auth-rolebinding
  labels:
    app.kubernetes.io/name: webapp-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: webapp-operator-metrics-auth-role
subjects:
  - kind: ServiceAccount
    name: webapp-operator-controller-manager
    namespace: webapp-operator-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: webapp-operator-metrics-reader
  labels:
    app.kubernetes.io/name: webapp-operator
rules:
  - nonResourceURLs:
      - /metrics
    verbs:
      - get
