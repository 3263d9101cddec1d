apiVersion: __group__/__version__
kind: __yamlKind__
metadata:
  name: sample
spec:
  message: Hello from a sample
