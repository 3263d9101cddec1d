{{- /* `trimtab manifests` wrote config/chart/templates/rbac/user_roles.yaml. Edit the TypeScript, not this file. */}}
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRole"
metadata:
  name: "application-operator-application-viewer-role"
  labels:
    app.kubernetes.io/name: "application-operator"
{{- if $.Values.aggregateRoles }}
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups:
      - "application.mycompany.io"
    resources:
      - "applications"
    verbs:
      - "get"
      - "list"
      - "watch"
  - apiGroups:
      - "application.mycompany.io"
    resources:
      - "applications/scale"
    verbs:
      - "get"
  - apiGroups:
      - "application.mycompany.io"
    resources:
      - "applications/status"
    verbs:
      - "get"
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRole"
metadata:
  name: "application-operator-application-editor-role"
  labels:
    app.kubernetes.io/name: "application-operator"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
{{- else }}
rules:
  - apiGroups:
      - "application.mycompany.io"
    resources:
      - "applications"
    verbs:
      - "get"
      - "list"
      - "watch"
  - apiGroups:
      - "application.mycompany.io"
    resources:
      - "applications/scale"
    verbs:
      - "get"
  - apiGroups:
      - "application.mycompany.io"
    resources:
      - "applications/status"
    verbs:
      - "get"
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRole"
metadata:
  name: "application-operator-application-editor-role"
  labels:
    app.kubernetes.io/name: "application-operator"
{{- end }}
rules:
  - apiGroups:
      - "application.mycompany.io"
    resources:
      - "applications"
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
      - "application.mycompany.io"
    resources:
      - "applications/scale"
    verbs:
      - "get"
      - "update"
      - "patch"
  - apiGroups:
      - "application.mycompany.io"
    resources:
      - "applications/status"
    verbs:
      - "get"
