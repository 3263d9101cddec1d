# `trimtab manifests` wrote config/rbac/role.yaml. Edit the TypeScript, not this file.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: application-operator-manager-role
  labels:
    app.kubernetes.io/name: application-operator
rules:
  - apiGroups:
      - ""
    resources:
      - events
    verbs:
      - create
      - patch
  - apiGroups:
      - ""
    resources:
      - services
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - application.mycompany.io
    resources:
      - applications
    verbs:
      - get
      - list
      - watch
      - patch
  - apiGroups:
      - application.mycompany.io
    resources:
      - applications/finalizers
    verbs:
      - update
  - apiGroups:
      - application.mycompany.io
    resources:
      - applications/status
    verbs:
      - patch
  - apiGroups:
      - apps
    resources:
      - deployments
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - networking.k8s.io
    resources:
      - ingresses
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: application-operator-own-namespace-role
  namespace: application-operator-system
  labels:
    app.kubernetes.io/name: application-operator
rules:
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - get
      - list
      - watch
      - create
      - update
