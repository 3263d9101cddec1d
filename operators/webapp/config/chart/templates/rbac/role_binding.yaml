{{- /* `trimtab manifests` wrote config/chart/templates/rbac/role_binding.yaml. Edit the TypeScript, not this file. */}}
{{- if $.Values.certManager.enabled }}
{{- if $.Values.namespaces }}
{{- range $namespace := $.Values.namespaces | uniq | sortAlpha }}
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "RoleBinding"
metadata:
  name: "webapp-operator-manager-rolebinding"
  namespace: "{{ $namespace }}"
  labels:
    app.kubernetes.io/name: "webapp-operator"
roleRef:
  apiGroup: "rbac.authorization.k8s.io"
  kind: "Role"
  name: "webapp-operator-manager-role"
subjects:
  - kind: "ServiceAccount"
    name: "webapp-operator-controller-manager"
    namespace: "{{ $.Release.Namespace }}"
{{- end }}
{{- else }}
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRoleBinding"
metadata:
  name: "webapp-operator-manager-rolebinding"
  labels:
    app.kubernetes.io/name: "webapp-operator"
roleRef:
  apiGroup: "rbac.authorization.k8s.io"
  kind: "ClusterRole"
  name: "webapp-operator-manager-role"
subjects:
  - kind: "ServiceAccount"
    name: "webapp-operator-controller-manager"
    namespace: "{{ $.Release.Namespace }}"
{{- end }}
{{- else }}
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRoleBinding"
metadata:
  name: "webapp-operator-manager-rolebinding"
  labels:
    app.kubernetes.io/name: "webapp-operator"
roleRef:
  apiGroup: "rbac.authorization.k8s.io"
  kind: "ClusterRole"
  name: "webapp-operator-manager-role"
subjects:
  - kind: "ServiceAccount"
    name: "webapp-operator-controller-manager"
    namespace: "{{ $.Release.Namespace }}"
{{- if $.Values.namespaces }}
{{- range $namespace := $.Values.namespaces | uniq | sortAlpha }}
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "RoleBinding"
metadata:
  name: "webapp-operator-manager-rolebinding"
  namespace: "{{ $namespace }}"
  labels:
    app.kubernetes.io/name: "webapp-operator"
roleRef:
  apiGroup: "rbac.authorization.k8s.io"
  kind: "Role"
  name: "webapp-operator-manager-role"
subjects:
  - kind: "ServiceAccount"
    name: "webapp-operator-controller-manager"
    namespace: "{{ $.Release.Namespace }}"
{{- end }}
{{- end }}
{{- end }}
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "RoleBinding"
metadata:
  name: "webapp-operator-own-namespace-rolebinding"
  namespace: "{{ $.Release.Namespace }}"
  labels:
    app.kubernetes.io/name: "webapp-operator"
roleRef:
  apiGroup: "rbac.authorization.k8s.io"
  kind: "Role"
  name: "webapp-operator-own-namespace-role"
subjects:
  - kind: "ServiceAccount"
    name: "webapp-operator-controller-manager"
    namespace: "{{ $.Release.Namespace }}"
