# `trimtab manifests` wrote config/chart/Chart.yaml. Edit the TypeScript, not this file.
apiVersion: v2
name: rediscache-operator
description: The Kubernetes operator rediscache-operator
type: application
version: 0.1.0
appVersion: 0.1.0
