# `trimtab manifests` wrote config/rbac/role_binding.yaml. Edit the TypeScript, not this file.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rediscache-operator-manager-rolebinding
  labels:
    app.kubernetes.io/name: rediscache-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: rediscache-operator-manager-role
subjects:
  - kind: ServiceAccount
    name: rediscache-operator-controller-manager
    namespace: rediscache-operator-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: rediscache-operator-own-namespace-rolebinding
  namespace: rediscache-operator-system
  labels:
    app.kubernetes.io/name: rediscache-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: rediscache-operator-own-namespace-role
subjects:
  - kind: ServiceAccount
    name: rediscache-operator-controller-manager
    namespace: rediscache-operator-system
