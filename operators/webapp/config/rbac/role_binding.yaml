# `trimtab manifests` wrote config/rbac/role_binding.yaml. Edit the TypeScript, not this file.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: webapp-operator-manager-rolebinding
  labels:
    app.kubernetes.io/name: webapp-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: webapp-operator-manager-role
subjects:
  - kind: ServiceAccount
    name: webapp-operator-controller-manager
    namespace: webapp-operator-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: webapp-operator-own-namespace-rolebinding
  namespace: webapp-operator-system
  labels:
    app.kubernetes.io/name: webapp-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: webapp-operator-own-namespace-role
subjects:
  - kind: ServiceAccount
    name: webapp-operator-controller-manager
    namespace: webapp-operator-system
