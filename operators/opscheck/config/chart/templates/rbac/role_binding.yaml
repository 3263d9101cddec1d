{{- /* `trimtab manifests` wrote config/chart/templates/rbac/role_binding.yaml. Edit the TypeScript, not this file. */}}
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRoleBinding"
metadata:
  name: "opscheck-operator-manager-rolebinding"
  labels:
    app.kubernetes.io/name: "opscheck-operator"
roleRef:
  apiGroup: "rbac.authorization.k8s.io"
  kind: "ClusterRole"
  name: "opscheck-operator-manager-role"
subjects:
  - kind: "ServiceAccount"
    name: "opscheck-operator-controller-manager"
    namespace: "{{ $.Release.Namespace }}"
{{- if $.Values.namespaces }}
{{- range $namespace := $.Values.namespaces | uniq | sortAlpha }}
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "RoleBinding"
metadata:
  name: "opscheck-operator-manager-rolebinding"
  namespace: "{{ $namespace }}"
  labels:
    app.kubernetes.io/name: "opscheck-operator"
roleRef:
  apiGroup: "rbac.authorization.k8s.io"
  kind: "Role"
  name: "opscheck-operator-manager-role"
subjects:
  - kind: "ServiceAccount"
    name: "opscheck-operator-controller-manager"
    namespace: "{{ $.Release.Namespace }}"
{{- end }}
{{- end }}
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "RoleBinding"
metadata:
  name: "opscheck-operator-own-namespace-rolebinding"
  namespace: "{{ $.Release.Namespace }}"
  labels:
    app.kubernetes.io/name: "opscheck-operator"
roleRef:
  apiGroup: "rbac.authorization.k8s.io"
  kind: "Role"
  name: "opscheck-operator-own-namespace-role"
subjects:
  - kind: "ServiceAccount"
    name: "opscheck-operator-controller-manager"
    namespace: "{{ $.Release.Namespace }}"
