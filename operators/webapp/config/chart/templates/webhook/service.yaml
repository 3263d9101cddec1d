{{- /* `trimtab manifests` wrote config/chart/templates/webhook/service.yaml. Edit the TypeScript, not this file. */}}
---
apiVersion: "v1"
kind: "Service"
metadata:
  name: "webapp-operator-webhook-service"
  namespace: "{{ $.Release.Namespace }}"
  labels:
    app.kubernetes.io/name: "webapp-operator"
spec:
  selector:
    app.kubernetes.io/name: "webapp-operator"
    control-plane: "controller-manager"
  ports:
    - name: "https"
      port: 443
      targetPort: 9443
