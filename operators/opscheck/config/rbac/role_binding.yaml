# `trimtab manifests` wrote config/rbac/role_binding.yaml. Edit the TypeScript, not this file.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: opscheck-operator-manager-rolebinding
  labels:
    app.kubernetes.io/name: opscheck-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: opscheck-operator-manager-role
subjects:
  - kind: ServiceAccount
    name: opscheck-operator-controller-manager
    namespace: opscheck-operator-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: opscheck-operator-own-namespace-rolebinding
  namespace: opscheck-operator-system
  labels:
    app.kubernetes.io/name: opscheck-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: opscheck-operator-own-namespace-role
subjects:
  - kind: ServiceAccount
    name: opscheck-operator-controller-manager
    namespace: opscheck-operator-system
