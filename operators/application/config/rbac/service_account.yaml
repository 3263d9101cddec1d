# `trimtab manifests` wrote config/rbac/service_account.yaml. Edit the TypeScript, not this file.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: application-operator-controller-manager
  namespace: application-operator-system
  labels:
    app.kubernetes.io/name: application-operator
