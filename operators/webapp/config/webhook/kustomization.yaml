# `trimtab manifests` wrote config/webhook/kustomization.yaml. Edit the TypeScript, not this file.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - service.yaml
  - manifests.yaml
