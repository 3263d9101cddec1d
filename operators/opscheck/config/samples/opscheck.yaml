apiVersion: ops.example.com/v1alpha1
kind: OpsCheck
metadata:
  name: storefront-health
spec:
  schedule: "*/5 * * * *"
  image: registry.example.com/ops-checker:0.1.0
  targets:
    - type: http
      name: home-page
      url: https://shop.example.com/
      timeoutSeconds: 3
    - type: cert
      name: certificate
      address: shop.example.com:443
      minDaysValid: 14
    - type: tcp
      name: database
      address: orders-db:5432
    - type: kubernetes_pods
      name: web-pods
      namespace: default
      labelSelector: app=storefront
      minReady: 2
