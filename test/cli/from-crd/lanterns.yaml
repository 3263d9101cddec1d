# Every keyword that a CRD can have, in two versions that no webhook converts.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: lanterns.lights.kubernetes.io
  labels: { tier: lights }
  annotations:
    api-approved.kubernetes.io: unapproved, for a test
    controller-gen.kubebuilder.io/version: v0.19.0
spec:
  group: lights.kubernetes.io
  scope: Namespaced
  names:
    { kind: Lantern, plural: lanterns, singular: lamp, listKind: Lanterns, shortNames: [ltn], categories: [lights] }
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: { specReplicasPath: .spec.count, statusReplicasPath: .status.lit, labelSelectorPath: .status.selector }
      selectableFields: [{ jsonPath: .spec.color }]
      additionalPrinterColumns:
        - { name: Color, type: string, jsonPath: .spec.color }
        - { name: Lit, type: string, format: int32, priority: 1, description: How many burn., jsonPath: .status.lit }
        - { name: Gone, type: string, jsonPath: .status.removedLongAgo }
        - { name: AGE, type: date, jsonPath: .metadata.creationTimestamp }
      schema:
        openAPIV3Schema:
          type: object
          description: A "lantern".
          required: [spec]
          x-kubernetes-validations:
            - { rule: "self.metadata.name.startsWith('sample')", message: must be a sample }
          properties:
            apiVersion: { type: string }
            kind: { type: string }
            metadata:
              type: object
              properties:
                name: { type: string, maxLength: 12 }
            spec:
              type: object
              required: [code, size]
              x-kubernetes-validations:
                - rule: has(self.color) || has(self.count) || self.code != 'X-1'
                  messageExpression: "'give a color for ' + self.code"
                  reason: FieldValueRequired
                  fieldPath: .color
              properties:
                code: { type: string, maxLength: 40, pattern: '^(ab|[A-Z]-\d)[\w-.]*$' }
                size: { type: integer, format: int32, default: 3, minimum: 0, exclusiveMinimum: true, maximum: 6 }
                count: { type: integer, format: int32 }
                even: { type: integer, multipleOf: 2, maximum: 9007199254740991 }
                ratio: { type: number, format: double, minimum: 0, maximum: 3, exclusiveMaximum: true, multipleOf: 0.5 }
                color: { type: string, enum: [red, ab, "1"], maxLength: 2 }
                level: { type: integer, format: int32, enum: [1, 2] }
                weight: { type: number, enum: [1, 2] }
                mode: { type: string, nullable: true, enum: [a, b] }
                maybe: { type: string, nullable: true, minLength: 2, default: none }
                line: { type: string, pattern: '^\S.{0,2}\s?$' }
                loud: { type: string, pattern: "^(?i)(abort|warn)$" }
                letters: { type: string, pattern: '^[[:alpha:]\pL]+\z' }
                since: { type: string, format: date-time }
                blob: { type: string, format: byte, title: Bytes, example: YQ== }
                port: { x-kubernetes-int-or-string: true }
                share:
                  anyOf: [{ type: integer }, { type: string }]
                  pattern: ^\d+%$
                  minimum: 2
                  x-kubernetes-int-or-string: true
                owner:
                  type: string
                  maxLength: 80
                  x-kubernetes-validations:
                    - { rule: "oldSelf.hasValue() ? self == oldSelf.value() : self != 'a'", optionalOldSelf: true }
                address:
                  type: object
                  properties:
                    type: { type: string, default: IP, enum: [IP, Name] }
                    value: { type: string }
                  oneOf:
                    - properties: { type: { enum: [IP] }, value: { anyOf: [{ format: ipv4 }, { format: ipv6 }] } }
                    - properties: { type: { not: { enum: [IP] } } }
                source:
                  type: object
                  minProperties: 1
                  properties: { oil: { type: boolean }, wax: { type: boolean } }
                  not: { required: [oil, wax] }
                timing:
                  type: object
                  default: {}
                  properties:
                    seconds: { type: integer, default: 30 }
                wickSecret: &secret
                  type: object
                  x-kubernetes-map-type: atomic
                  required: [name]
                  properties: { name: { type: string, minLength: 2 }, key: { type: string, default: k } }
                glassSecret: *secret
                wicks:
                  type: array
                  maxItems: 2
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name, side]
                  items:
                    type: object
                    required: [name]
                    properties: { name: { type: string }, side: { type: string, default: left } }
                tags: { type: array, minItems: 1, x-kubernetes-list-type: set, items: { type: string } }
                args:
                  { type: array, x-kubernetes-list-type: atomic, default: [a], items: { type: string, nullable: true } }
                limits:
                  {
                    type: object,
                    maxProperties: 2,
                    x-kubernetes-map-type: granular,
                    additionalProperties: { type: integer },
                  }
                values:
                  {
                    type: object,
                    maxProperties: 2,
                    additionalProperties: { x-kubernetes-preserve-unknown-fields: true },
                  }
                anything: { x-kubernetes-preserve-unknown-fields: true }
                open:
                  { type: object, x-kubernetes-preserve-unknown-fields: true, properties: { known: { type: integer } } }
                manifest:
                  { type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true }
                note:
                  type: object
                  x-kubernetes-embedded-resource: true
                  x-kubernetes-validations: [{ rule: "self.kind == 'Note'" }]
                  properties: { metadata: { type: object }, text: { type: string } }
                "a\"b'c`${process.exit(7)}*/\\":
                  type: string
                  description: "\"); process.exit(7); // */ `${process.exit(7)}` \\ \u2028 \u202e __Type__ // if ours\n'"
                  pattern: '^ab$|/;process\.exit\(7\);/|\x00'
                  default: ab
                class: { type: object, properties: { z: *secret, delete: { type: boolean } } }
            status:
              type: object
              required: [wicks]
              properties:
                lit: { type: integer, format: int32 }
                selector: { type: string }
                wicks: { type: array, items: { type: string } }
                observedGeneration: { type: string }
                conditions:
                  type: array
                  items:
                    type: object
                    required: [type, status, lastUpdateTime]
                    properties:
                      type: { type: string }
                      status: { type: string }
                      reason: { type: string }
                      lastUpdateTime: { type: string, format: date-time }
    - name: v1beta1
      served: true
      storage: false
      deprecated: true
      deprecationWarning: Use v1.
      subresources: { status: {} }
      schema:
        openAPIV3Schema:
          type: object
          properties:
            metadata:
              type: object
              properties:
                name: { type: string, maxLength: 12 }
            spec:
              type: object
              properties: { count: { type: integer, format: int32 }, color: { type: string }, size: { type: string } }
            status:
              type: object
              properties: { lit: { type: integer, format: int32 }, selector: { type: string } }
