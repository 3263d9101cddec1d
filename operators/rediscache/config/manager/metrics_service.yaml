# `trimtab manifests` wrote config/manager/metrics_service.yaml. Edit the TypeScript, not this file.
apiVersion: v1
kind: Service
metadata:
  name: rediscache-operator-controller-manager-metrics-service
  namespace: rediscache-operator-system
  labels:
    app.kubernetes.io/name: rediscache-operator
    control-plane: controller-manager
    app.kubernetes.io/component: metrics
spec:
  selector:
    app.kubernetes.io/name: rediscache-operator
    control-plane: controller-manager
  ports:
    - name: metrics
      port: 8080
      targetPort: metrics
      appProtocol: https
