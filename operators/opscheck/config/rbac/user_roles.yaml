# `trimtab manifests` wrote config/rbac/user_roles.yaml. Edit the TypeScript, not this file.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: opscheck-operator-opscheck-viewer-role
  labels:
    app.kubernetes.io/name: opscheck-operator
rules:
  - apiGroups:
      - ops.example.com
    resources:
      - opschecks
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ops.example.com
    resources:
      - opschecks/status
    verbs:
      - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: opscheck-operator-opscheck-editor-role
  labels:
    app.kubernetes.io/name: opscheck-operator
rules:
  - apiGroups:
      - ops.example.com
    resources:
      - opschecks
    verbs:
      - get
      - list
      - watch
      - create
      - update
      - patch
      - delete
      - deletecollection
  - apiGroups:
      - ops.example.com
    resources:
      - opschecks/status
    verbs:
      - get
