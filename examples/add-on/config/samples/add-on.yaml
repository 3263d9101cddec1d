apiVersion: addons.example.com/v1
kind: AddOn
metadata:
  name: routing
spec:
  release: "1.0"
