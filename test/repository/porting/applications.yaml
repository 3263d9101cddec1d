apiVersion: application.mycompany.io/v1alpha1
kind: Application
metadata: { name: plain }
spec: { image: "example:1", port: 80 }
---
apiVersion: application.mycompany.io/v1alpha1
kind: Application
metadata: { name: full }
spec:
  image: example:1
  port: 8080
  replicas: 2
  expose: NodePort
  version: "1.10"
  env: [{ name: DEBUG, value: "1" }, { name: EMPTY }]
  resources: { requests: { cpu: "0.5", memory: 1024Mi }, limits: { cpu: 2 } }
