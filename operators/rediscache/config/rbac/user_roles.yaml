# `trimtab manifests` wrote config/rbac/user_roles.yaml. Edit the TypeScript, not this file.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rediscache-operator-rediscache-viewer-role
  labels:
    app.kubernetes.io/name: rediscache-operator
rules:
  - apiGroups:
      - cache.example.com
    resources:
      - rediscaches
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - cache.example.com
    resources:
      - rediscaches/status
    verbs:
      - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rediscache-operator-rediscache-editor-role
  labels:
    app.kubernetes.io/name: rediscache-operator
rules:
  - apiGroups:
      - cache.example.com
    resources:
      - rediscaches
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
      - cache.example.com
    resources:
      - rediscaches/status
    verbs:
      - get
