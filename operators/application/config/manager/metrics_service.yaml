# `trimtab manifests` wrote config/manager/metrics_service.yaml. Edit the TypeScript, not this file.
apiVersion: v1
kind: Service
metadata:
  name: application-operator-controller-manager-metrics-service
  namespace: application-operator-system
  labels:
    app.kubernetes.io/name: application-operator
    control-plane: controller-manager
    app.kubernetes.io/component: metrics
spec:
  selector:
    app.kubernetes.io/name: application-operator
    control-plane: controller-manager
  ports:
    - name: metrics
      port: 8080
      targetPort: metrics
      appProtocol: https
