{{- /* `trimtab manifests` wrote config/chart/templates/certmanager/certificate.yaml. Edit the TypeScript, not this file. */}}
{{- if $.Values.certManager.enabled }}
---
apiVersion: "cert-manager.io/v1"
kind: "Issuer"
metadata:
  name: "webapp-operator-selfsigned-issuer"
  namespace: "{{ $.Release.Namespace }}"
  labels:
    app.kubernetes.io/name: "webapp-operator"
spec:
  selfSigned: {}
---
apiVersion: "cert-manager.io/v1"
kind: "Certificate"
metadata:
  name: "webapp-operator-webhook-ca"
  namespace: "{{ $.Release.Namespace }}"
  labels:
    app.kubernetes.io/name: "webapp-operator"
spec:
  isCA: true
  commonName: "webapp-operator-webhook-ca"
  secretName: "webapp-operator-webhook-ca"
  duration: "87600h"
  privateKey:
    rotationPolicy: "Never"
  issuerRef:
    kind: "Issuer"
    name: "webapp-operator-selfsigned-issuer"
---
apiVersion: "cert-manager.io/v1"
kind: "Issuer"
metadata:
  name: "webapp-operator-webhook-ca"
  namespace: "{{ $.Release.Namespace }}"
  labels:
    app.kubernetes.io/name: "webapp-operator"
spec:
  ca:
    secretName: "webapp-operator-webhook-ca"
---
apiVersion: "cert-manager.io/v1"
kind: "Certificate"
metadata:
  name: "webapp-operator-serving-cert"
  namespace: "{{ $.Release.Namespace }}"
  labels:
    app.kubernetes.io/name: "webapp-operator"
spec:
  secretName: "webapp-operator-serving-cert"
  dnsNames:
    - "webapp-operator-webhook-service.{{ $.Release.Namespace }}.svc"
  issuerRef:
    kind: "Issuer"
    name: "webapp-operator-webhook-ca"
{{- end }}
