apiVersion: application.mycompany.io/v1alpha1
kind: Application
metadata:
  name: storefront
spec:
  image: nginx:1.27
  port: 80
  replicas: 2
  version: "1.27"
  env:
    - name: GREETING
      value: hello
  ingress:
    host: shop.example.com
