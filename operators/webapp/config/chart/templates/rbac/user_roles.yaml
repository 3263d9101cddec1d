{{- /* `trimtab manifests` wrote config/chart/templates/rbac/user_roles.yaml. Edit the TypeScript, not this file. */}}
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRole"
metadata:
  name: "webapp-operator-webapp-viewer-role"
  labels:
    app.kubernetes.io/name: "webapp-operator"
{{- if $.Values.aggregateRoles }}
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups:
      - "webapp.example.com"
    resources:
      - "webapps"
    verbs:
      - "get"
      - "list"
      - "watch"
  - apiGroups:
      - "webapp.example.com"
    resources:
      - "webapps/status"
    verbs:
      - "get"
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRole"
metadata:
  name: "webapp-operator-webapp-editor-role"
  labels:
    app.kubernetes.io/name: "webapp-operator"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
{{- else }}
rules:
  - apiGroups:
      - "webapp.example.com"
    resources:
      - "webapps"
    verbs:
      - "get"
      - "list"
      - "watch"
  - apiGroups:
      - "webapp.example.com"
    resources:
      - "webapps/status"
    verbs:
      - "get"
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRole"
metadata:
  name: "webapp-operator-webapp-editor-role"
  labels:
    app.kubernetes.io/name: "webapp-operator"
{{- end }}
rules:
  - apiGroups:
      - "webapp.example.com"
    resources:
      - "webapps"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "create"
      - "update"
      - "patch"
      - "delete"
      - "deletecollection"
  - apiGroups:
      - "webapp.example.com"
    resources:
      - "webapps/status"
    verbs:
      - "get"
