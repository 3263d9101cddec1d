{{- /* `trimtab manifests` wrote config/chart/templates/rbac/role.yaml. Edit the TypeScript, not this file. */}}
{{- if $.Values.certManager.enabled }}
{{- if $.Values.namespaces }}
{{- range $namespace := $.Values.namespaces | uniq | sortAlpha }}
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "Role"
metadata:
  name: "webapp-operator-manager-role"
  namespace: "{{ $namespace }}"
  labels:
    app.kubernetes.io/name: "webapp-operator"
rules:
  - apiGroups:
      - ""
    resources:
      - "events"
    verbs:
      - "create"
      - "patch"
  - apiGroups:
      - ""
    resources:
      - "secrets"
    verbs:
      - "get"
      - "list"
      - "watch"
  - apiGroups:
      - ""
    resources:
      - "services"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "create"
      - "patch"
      - "delete"
  - apiGroups:
      - "apps"
    resources:
      - "deployments"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "create"
      - "patch"
      - "delete"
  - apiGroups:
      - "autoscaling"
    resources:
      - "horizontalpodautoscalers"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "create"
      - "patch"
      - "delete"
  - apiGroups:
      - "networking.k8s.io"
    resources:
      - "ingresses"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "create"
      - "patch"
      - "delete"
  - apiGroups:
      - "webapp.example.com"
    resources:
      - "webapps"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "patch"
  - apiGroups:
      - "webapp.example.com"
    resources:
      - "webapps/finalizers"
    verbs:
      - "update"
  - apiGroups:
      - "webapp.example.com"
    resources:
      - "webapps/status"
    verbs:
      - "patch"
{{- end }}
{{- else }}
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRole"
metadata:
  name: "webapp-operator-manager-role"
  labels:
    app.kubernetes.io/name: "webapp-operator"
rules:
  - apiGroups:
      - ""
    resources:
      - "events"
    verbs:
      - "create"
      - "patch"
  - apiGroups:
      - ""
    resources:
      - "secrets"
    verbs:
      - "get"
      - "list"
      - "watch"
  - apiGroups:
      - ""
    resources:
      - "services"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "create"
      - "patch"
      - "delete"
  - apiGroups:
      - "apps"
    resources:
      - "deployments"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "create"
      - "patch"
      - "delete"
  - apiGroups:
      - "autoscaling"
    resources:
      - "horizontalpodautoscalers"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "create"
      - "patch"
      - "delete"
  - apiGroups:
      - "networking.k8s.io"
    resources:
      - "ingresses"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "create"
      - "patch"
      - "delete"
  - apiGroups:
      - "webapp.example.com"
    resources:
      - "webapps"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "patch"
  - apiGroups:
      - "webapp.example.com"
    resources:
      - "webapps/finalizers"
    verbs:
      - "update"
  - apiGroups:
      - "webapp.example.com"
    resources:
      - "webapps/status"
    verbs:
      - "patch"
{{- end }}
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "Role"
metadata:
  name: "webapp-operator-own-namespace-role"
  namespace: "{{ $.Release.Namespace }}"
  labels:
    app.kubernetes.io/name: "webapp-operator"
rules:
  - apiGroups:
      - ""
    resources:
      - "secrets"
    verbs:
      - "list"
      - "watch"
{{- else }}
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRole"
metadata:
  name: "webapp-operator-manager-role"
  labels:
    app.kubernetes.io/name: "webapp-operator"
rules:
  - apiGroups:
{{- if $.Values.namespaces }}
      - "admissionregistration.k8s.io"
    resources:
      - "mutatingwebhookconfigurations"
    resourceNames:
      - "webapp-operator-mutating-webhook-configuration"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "patch"
  - apiGroups:
      - "admissionregistration.k8s.io"
    resources:
      - "validatingwebhookconfigurations"
    resourceNames:
      - "webapp-operator-validating-webhook-configuration"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "patch"
  - apiGroups:
      - "apiextensions.k8s.io"
    resources:
      - "customresourcedefinitions"
    resourceNames:
      - "webapps.webapp.example.com"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "patch"
{{- range $namespace := $.Values.namespaces | uniq | sortAlpha }}
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "Role"
metadata:
  name: "webapp-operator-manager-role"
  namespace: "{{ $namespace }}"
  labels:
    app.kubernetes.io/name: "webapp-operator"
rules:
  - apiGroups:
      - ""
    resources:
      - "events"
    verbs:
      - "create"
      - "patch"
  - apiGroups:
      - ""
    resources:
      - "secrets"
    verbs:
      - "get"
      - "list"
      - "watch"
  - apiGroups:
      - ""
    resources:
      - "services"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "create"
      - "patch"
      - "delete"
  - apiGroups:
      - "apps"
    resources:
      - "deployments"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "create"
      - "patch"
      - "delete"
  - apiGroups:
      - "autoscaling"
    resources:
      - "horizontalpodautoscalers"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "create"
      - "patch"
      - "delete"
  - apiGroups:
      - "networking.k8s.io"
    resources:
      - "ingresses"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "create"
      - "patch"
      - "delete"
  - apiGroups:
      - "webapp.example.com"
    resources:
      - "webapps"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "patch"
  - apiGroups:
      - "webapp.example.com"
    resources:
      - "webapps/finalizers"
    verbs:
      - "update"
  - apiGroups:
      - "webapp.example.com"
    resources:
      - "webapps/status"
    verbs:
      - "patch"
{{- end }}
{{- else }}
      - ""
    resources:
      - "events"
    verbs:
      - "create"
      - "patch"
  - apiGroups:
      - ""
    resources:
      - "secrets"
    verbs:
      - "get"
      - "list"
      - "watch"
  - apiGroups:
      - ""
    resources:
      - "services"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "create"
      - "patch"
      - "delete"
  - apiGroups:
      - "admissionregistration.k8s.io"
    resources:
      - "mutatingwebhookconfigurations"
    resourceNames:
      - "webapp-operator-mutating-webhook-configuration"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "patch"
  - apiGroups:
      - "admissionregistration.k8s.io"
    resources:
      - "validatingwebhookconfigurations"
    resourceNames:
      - "webapp-operator-validating-webhook-configuration"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "patch"
  - apiGroups:
      - "apiextensions.k8s.io"
    resources:
      - "customresourcedefinitions"
    resourceNames:
      - "webapps.webapp.example.com"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "patch"
  - apiGroups:
      - "apps"
    resources:
      - "deployments"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "create"
      - "patch"
      - "delete"
  - apiGroups:
      - "autoscaling"
    resources:
      - "horizontalpodautoscalers"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "create"
      - "patch"
      - "delete"
  - apiGroups:
      - "networking.k8s.io"
    resources:
      - "ingresses"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "create"
      - "patch"
      - "delete"
  - apiGroups:
      - "webapp.example.com"
    resources:
      - "webapps"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "patch"
  - apiGroups:
      - "webapp.example.com"
    resources:
      - "webapps/finalizers"
    verbs:
      - "update"
  - apiGroups:
      - "webapp.example.com"
    resources:
      - "webapps/status"
    verbs:
      - "patch"
{{- end }}
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "Role"
metadata:
  name: "webapp-operator-own-namespace-role"
  namespace: "{{ $.Release.Namespace }}"
  labels:
    app.kubernetes.io/name: "webapp-operator"
rules:
  - apiGroups:
      - ""
    resources:
      - "secrets"
    verbs:
      - "list"
      - "watch"
  - apiGroups:
      - ""
    resources:
      - "secrets"
    resourceNames:
      - "webapp-operator-webhook-certificates"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "create"
      - "patch"
{{- end }}
  - apiGroups:
      - "coordination.k8s.io"
    resources:
      - "leases"
    verbs:
      - "get"
      - "list"
      - "watch"
      - "create"
      - "update"
