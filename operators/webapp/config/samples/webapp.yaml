apiVersion: v1
kind: Secret
metadata:
  name: shop-database
stringData:
  password: change-me
---
apiVersion: webapp.example.com/v1beta1
kind: WebApp
metadata:
  name: shop
spec:
  name: The shop
  image: nginxinc/nginx-unprivileged:1.27
  size: medium
  healthCheck:
    path: /
  env:
    - name: MODE
      value: production
  database:
    host: postgres.default.svc.cluster.local
    name: shop
    credentialsSecret: shop-database
  autoScaling:
    minReplicas: 2
    maxReplicas: 10
    targetCPUUtilization: 75
  ingress:
    host: shop.example.com
    tls: true
    tlsSecret: shop-tls
  ingressClassName: public
