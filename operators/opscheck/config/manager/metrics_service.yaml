# `trimtab manifests` wrote config/manager/metrics_service.yaml. Edit the TypeScript, not this file.
apiVersion: v1
kind: Service
metadata:
  name: opscheck-operator-controller-manager-metrics-service
  namespace: opscheck-operator-system
  labels:
    app.kubernetes.io/name: opscheck-operator
    control-plane: controller-manager
    app.kubernetes.io/component: metrics
spec:
  selector:
    app.kubernetes.io/name: opscheck-operator
    control-plane: controller-manager
  ports:
    - name: metrics
      port: 8080
      targetPort: metrics
      appProtocol: https
