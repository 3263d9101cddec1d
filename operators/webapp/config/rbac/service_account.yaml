# `trimtab manifests` wrote config/rbac/service_account.yaml. Edit the TypeScript, not this file.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: webapp-operator-controller-manager
  namespace: webapp-operator-system
  labels:
    app.kubernetes.io/name: webapp-operator
