{{- /* `trimtab manifests` wrote config/chart/templates/rbac/role_binding.yaml. Edit the TypeScript, not this file. */}}
{{- if $.Values.namespaces }}
{{- range $namespace := $.Values.namespaces | uniq | sortAlpha }}
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "RoleBinding"
metadata:
  name: "rediscache-operator-manager-rolebinding"
  namespace: "{{ $namespace }}"
  labels:
    app.kubernetes.io/name: "rediscache-operator"
roleRef:
  apiGroup: "rbac.authorization.k8s.io"
  kind: "Role"
  name: "rediscache-operator-manager-role"
subjects:
  - kind: "ServiceAccount"
    name: "rediscache-operator-controller-manager"
    namespace: "{{ $.Release.Namespace }}"
{{- end }}
{{- else }}
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRoleBinding"
metadata:
  name: "rediscache-operator-manager-rolebinding"
  labels:
    app.kubernetes.io/name: "rediscache-operator"
roleRef:
  apiGroup: "rbac.authorization.k8s.io"
  kind: "ClusterRole"
  name: "rediscache-operator-manager-role"
subjects:
  - kind: "ServiceAccount"
    name: "rediscache-operator-controller-manager"
    namespace: "{{ $.Release.Namespace }}"
{{- end }}
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "RoleBinding"
metadata:
  name: "rediscache-operator-own-namespace-rolebinding"
  namespace: "{{ $.Release.Namespace }}"
  labels:
    app.kubernetes.io/name: "rediscache-operator"
roleRef:
  apiGroup: "rbac.authorization.k8s.io"
  kind: "Role"
  name: "rediscache-operator-own-namespace-role"
subjects:
  - kind: "ServiceAccount"
    name: "rediscache-operator-controller-manager"
    namespace: "{{ $.Release.Namespace }}"
