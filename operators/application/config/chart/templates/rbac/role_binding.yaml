{{- /* `trimtab manifests` wrote config/chart/templates/rbac/role_binding.yaml. Edit the TypeScript, not this file. */}}
{{- if $.Values.namespaces }}
{{- range $namespace := $.Values.namespaces | uniq | sortAlpha }}
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "RoleBinding"
metadata:
  name: "application-operator-manager-rolebinding"
  namespace: "{{ $namespace }}"
  labels:
    app.kubernetes.io/name: "application-operator"
roleRef:
  apiGroup: "rbac.authorization.k8s.io"
  kind: "Role"
  name: "application-operator-manager-role"
subjects:
  - kind: "ServiceAccount"
    name: "application-operator-controller-manager"
    namespace: "{{ $.Release.Namespace }}"
{{- end }}
{{- else }}
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRoleBinding"
metadata:
  name: "application-operator-manager-rolebinding"
  labels:
    app.kubernetes.io/name: "application-operator"
roleRef:
  apiGroup: "rbac.authorization.k8s.io"
  kind: "ClusterRole"
  name: "application-operator-manager-role"
subjects:
  - kind: "ServiceAccount"
    name: "application-operator-controller-manager"
    namespace: "{{ $.Release.Namespace }}"
{{- end }}
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "RoleBinding"
metadata:
  name: "application-operator-own-namespace-rolebinding"
  namespace: "{{ $.Release.Namespace }}"
  labels:
    app.kubernetes.io/name: "application-operator"
roleRef:
  apiGroup: "rbac.authorization.k8s.io"
  kind: "Role"
  name: "application-operator-own-namespace-role"
subjects:
  - kind: "ServiceAccount"
    name: "application-operator-controller-manager"
    namespace: "{{ $.Release.Namespace }}"
