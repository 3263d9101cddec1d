# `trimtab manifests` wrote config/rbac/service_account.yaml. Edit the TypeScript, not this file.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: opscheck-operator-controller-manager
  namespace: opscheck-operator-system
  labels:
    app.kubernetes.io/name: opscheck-operator
