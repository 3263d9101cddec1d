# `trimtab manifests` wrote config/rbac/outside_cluster.yaml. Edit the TypeScript, not this file.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rediscache-operator-outside-cluster-role
  labels:
    app.kubernetes.io/name: rediscache-operator
rules:
  - apiGroups:
      - ""
    resources:
      - pods/portforward
    verbs:
      - get
      - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rediscache-operator-outside-cluster-rolebinding
  labels:
    app.kubernetes.io/name: rediscache-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: rediscache-operator-outside-cluster-role
subjects:
  - kind: ServiceAccount
    name: rediscache-operator-controller-manager
    namespace: rediscache-operator-system
