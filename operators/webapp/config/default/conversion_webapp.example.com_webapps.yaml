# `trimtab manifests` wrote config/default/conversion_webapp.example.com_webapps.yaml. Edit the TypeScript, not this file.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: webapps.webapp.example.com
spec:
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions:
        - v1
      clientConfig:
        service:
          name: webapp-operator-webhook-service
          namespace: webapp-operator-system
          path: /convert
