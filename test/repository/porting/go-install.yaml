# The Go operator in bench/, installed with the names and the kind of CRD that a Kubebuilder project has.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: applications.application.mycompany.io
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
spec:
  group: application.mycompany.io
  names: { kind: Application, listKind: ApplicationList, plural: applications, singular: application }
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            apiVersion: { type: string }
            kind: { type: string }
            metadata: { type: object }
            spec:
              type: object
              required: [image, port]
              properties:
                image: { type: string, minLength: 1 }
                port: { type: integer, format: int32, minimum: 1, maximum: 65535 }
                replicas: { type: integer, format: int32, default: 1 }
                expose: { type: string, enum: [ClusterIP, NodePort, LoadBalancer], default: ClusterIP }
                version: { type: string }
                progressDeadlineSeconds: { type: integer, format: int32, default: 600 }
                env:
                  type: array
                  items:
                    type: object
                    required: [name]
                    properties: { name: { type: string }, value: { type: string } }
                resources:
                  type: object
                  properties:
                    limits: &quantities
                      type: object
                      additionalProperties:
                        anyOf: [{ type: integer }, { type: string }]
                        x-kubernetes-int-or-string: true
                    requests: *quantities
            status:
              type: object
              properties:
                phase: { type: string }
                message: { type: string }
                replicas: { type: integer, format: int32 }
                availableReplicas: { type: integer, format: int32 }
                selector: { type: string }
                deploymentStatus: { type: object, x-kubernetes-preserve-unknown-fields: true }
                serviceStatus: { type: object, x-kubernetes-preserve-unknown-fields: true }
                observedGeneration: { type: integer, format: int64 }
                conditions:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [lastTransitionTime, message, reason, status, type]
                    properties:
                      lastTransitionTime: { type: string, format: date-time }
                      message: { type: string, maxLength: 32768 }
                      observedGeneration: { type: integer, format: int64, minimum: 0 }
                      reason: { type: string, minLength: 1, maxLength: 1024 }
                      status: { type: string, enum: ["True", "False", Unknown] }
                      type: { type: string, maxLength: 316 }
---
apiVersion: v1
kind: Namespace
metadata: { name: application-operator-system }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: application-operator-controller-manager, namespace: application-operator-system }
spec:
  selector: { matchLabels: { control-plane: controller-manager } }
  template:
    metadata: { labels: { control-plane: controller-manager } }
    spec: { containers: [{ name: manager, image: "application-operator:1" }] }
