# Kinds that are not a spec and a status.
apiVersion: v1
kind: ConfigMap
metadata: { name: not-a-crd }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: tallies.ported.example.org }
spec:
  group: ported.example.org
  scope: Cluster
  names: { kind: Tally, plural: tallies }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [metadata, value]
          x-kubernetes-validations: [{ rule: "self.value > 1 || has(self.unit)" }]
          properties:
            value: { type: integer, minimum: 1 }
            unit: { type: string, maxLength: 2 }
            rounding: { type: string, default: up }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: errands.ported.example.org }
spec:
  group: ported.example.org
  scope: Namespaced
  names: { kind: Errand, plural: errands }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              properties: { where: { type: string, minLength: 2 }, when: { type: string } }
              oneOf: [{ required: [where] }, { required: [when] }]
            status:
              type: object
              properties: { conditions: { type: object, additionalProperties: { type: string } } }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: charts.ported.example.org }
spec:
  group: ported.example.org
  scope: Namespaced
  names: { kind: Chart, plural: charts }
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: timers.ported.example.org
  annotations: { cert-manager.io/inject-ca-from: old/certificate }
spec:
  group: ported.example.org
  scope: Namespaced
  names: { kind: Timer, plural: timers }
  conversion:
    strategy: Webhook
    webhook: { conversionReviewVersions: [v1], clientConfig: { service: { namespace: old, name: webhook } } }
  versions:
    - name: v1
      served: false
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: { type: object, properties: { every: { type: string } } }
    - name: v2
      served: true
      storage: false
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: { type: object, properties: { every: { type: integer } } }
