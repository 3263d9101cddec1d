{{- /* `trimtab manifests` wrote config/chart/templates/webhook/manifests.yaml. Edit the TypeScript, not this file. */}}
---
apiVersion: "admissionregistration.k8s.io/v1"
kind: "ValidatingWebhookConfiguration"
metadata:
  name: "webapp-operator-validating-webhook-configuration"
  labels:
    app.kubernetes.io/name: "webapp-operator"
{{- if $.Values.certManager.enabled }}
  annotations:
    cert-manager.io/inject-ca-from: "{{ $.Release.Namespace }}/webapp-operator-serving-cert"
webhooks:
  - name: "webapp.webapp-operator.trimtab.dev"
    admissionReviewVersions:
      - "v1"
    clientConfig:
      service:
        name: "webapp-operator-webhook-service"
        namespace: "{{ $.Release.Namespace }}"
        path: "/validate-webapp"
    rules:
      - apiGroups:
          - "webapp.example.com"
        apiVersions:
          - "v1beta1"
        resources:
          - "webapps"
        operations:
          - "CREATE"
          - "UPDATE"
        scope: "*"
    matchPolicy: "Equivalent"
    matchConditions:
      - name: "spec-changes"
        expression: "request.operation != \"UPDATE\" || !has(object.spec) || !has(oldObject.spec) || object.spec != oldObject.spec"
{{- if $.Values.namespaces }}
    namespaceSelector:
      matchExpressions:
        - key: "kubernetes.io/metadata.name"
          operator: "In"
          values:
{{- range $namespace := $.Values.namespaces | uniq | sortAlpha }}
            - "{{ $namespace }}"
{{- end }}
{{- end }}
{{- else }}
webhooks:
  - name: "webapp.webapp-operator.trimtab.dev"
    admissionReviewVersions:
      - "v1"
    clientConfig:
      service:
        name: "webapp-operator-webhook-service"
        namespace: "{{ $.Release.Namespace }}"
        path: "/validate-webapp"
    rules:
      - apiGroups:
          - "webapp.example.com"
        apiVersions:
          - "v1beta1"
        resources:
          - "webapps"
        operations:
          - "CREATE"
          - "UPDATE"
        scope: "*"
    matchPolicy: "Equivalent"
    matchConditions:
      - name: "spec-changes"
        expression: "request.operation != \"UPDATE\" || !has(object.spec) || !has(oldObject.spec) || object.spec != oldObject.spec"
{{- if $.Values.namespaces }}
    namespaceSelector:
      matchExpressions:
        - key: "kubernetes.io/metadata.name"
          operator: "In"
          values:
{{- range $namespace := $.Values.namespaces | uniq | sortAlpha }}
            - "{{ $namespace }}"
{{- end }}
{{- end }}
{{- end }}
    failurePolicy: "Fail"
    sideEffects: "None"
    timeoutSeconds: 10
