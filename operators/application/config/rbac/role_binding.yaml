# `trimtab manifests` wrote config/rbac/role_binding.yaml. Edit the TypeScript, not this file.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: application-operator-manager-rolebinding
  labels:
    app.kubernetes.io/name: application-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: application-operator-manager-role
subjects:
  - kind: ServiceAccount
    name: application-operator-controller-manager
    namespace: application-operator-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: application-operator-own-namespace-rolebinding
  namespace: application-operator-system
  labels:
    app.kubernetes.io/name: application-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: application-operator-own-namespace-role
subjects:
  - kind: ServiceAccount
    name: application-operator-controller-manager
    namespace: application-operator-system
