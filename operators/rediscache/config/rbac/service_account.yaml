# `trimtab manifests` wrote config/rbac/service_account.yaml. Edit the TypeScript, not this file.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: rediscache-operator-controller-manager
  namespace: rediscache-operator-system
  labels:
    app.kubernetes.io/name: rediscache-operator
