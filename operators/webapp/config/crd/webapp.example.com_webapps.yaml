# `trimtab manifests` wrote config/crd/webapp.example.com_webapps.yaml. Edit the TypeScript, not this file.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: webapps.webapp.example.com
spec:
  group: webapp.example.com
  names:
    kind: WebApp
    listKind: WebAppList
    plural: webapps
    singular: webapp
    shortNames:
      - wa
  scope: Namespaced
  conversion:
    strategy: None
  versions:
    - name: v1beta1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: Phase
          type: string
          jsonPath: .status.phase
        - name: Replicas
          type: integer
          jsonPath: .status.availableReplicas
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          type: object
          description: "A web application: a Deployment and its Service, with an Ingress and an autoscaler if asked for."
          required:
            - spec
          properties:
            apiVersion:
              type: string
              description: The group and version of this object's schema.
            kind:
              type: string
              description: The kind of this object.
            metadata:
              type: object
              properties:
                name:
                  type: string
                  maxLength: 63
                  pattern: ^[a-z]([\-a-z0-9]*[a-z0-9])?$
            spec:
              type: object
              required:
                - name
                - image
              properties:
                name:
                  type: string
                  minLength: 1
                  maxLength: 253
                  description: A name for people, kept on the children as the annotation webapp.example.com/display-name.
                image:
                  type: string
                  maxLength: 1024
                  pattern: ^(([a-zA-Z0-9]([a-zA-Z0-9\-]*[a-zA-Z0-9])?(\.[a-zA-Z0-9]([a-zA-Z0-9\-]*[a-zA-Z0-9])?)*|\[[a-fA-F0-9:]+\])(:[0-9]+)?/)?[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*(/[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*)*(:\w[\w.\-]{0,127})?(@[A-Za-z][A-Za-z0-9]*([\-_+.][A-Za-z][A-Za-z0-9]*)*:[0-9a-fA-F]{32,})?$
                  description: The container image to run.
                replicas:
                  type: integer
                  format: int64
                  minimum: 1
                  maximum: 100
                  description: How many pods to run. Ignored while autoScaling is set.
                  default: 1
                port:
                  type: integer
                  format: int64
                  minimum: 1
                  maximum: 65535
                  description: The port that the container listens on. The Service offers it as 80.
                  default: 8080
                size:
                  type: string
                  enum:
                    - small
                    - medium
                    - large
                  description: A preset for the container's requests and limits.
                  default: small
                resources:
                  type: object
                  properties:
                    requests:
                      type: object
                      additionalProperties:
                        maxLength: 64
                        pattern: ^([+\-]?)(\d+(?:\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+\-]?\d{1,3})?$
                        minimum: 0
                        anyOf:
                          - type: integer
                          - type: string
                        x-kubernetes-int-or-string: true
                        allOf:
                          - pattern: ^[+.0-9]
                      description: "What is set aside for the container, by resource: cpu, memory and so on."
                      maxProperties: 12
                      x-kubernetes-validations:
                        - message: each key must be cpu, memory, ephemeral-storage, hugepages-SIZE or a name such as example.com/gpu
                          rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(key, size(key) <= 244 && key.matches('^(cpu|memory|ephemeral-storage|hugepages-[1-9][0-9]{0,6}[KMG]i|[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$')))
                          optionalOldSelf: true
                    limits:
                      type: object
                      additionalProperties:
                        maxLength: 64
                        pattern: ^([+\-]?)(\d+(?:\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+\-]?\d{1,3})?$
                        minimum: 0
                        anyOf:
                          - type: integer
                          - type: string
                        x-kubernetes-int-or-string: true
                        allOf:
                          - pattern: ^[+.0-9]
                      description: The most that the container may use, by resource.
                      maxProperties: 12
                      x-kubernetes-validations:
                        - message: each key must be cpu, memory, ephemeral-storage, hugepages-SIZE or a name such as example.com/gpu
                          rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(key, size(key) <= 244 && key.matches('^(cpu|memory|ephemeral-storage|hugepages-[1-9][0-9]{0,6}[KMG]i|[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$')))
                          optionalOldSelf: true
                    claims:
                      type: array
                      maxItems: 256
                      items:
                        type: object
                        required:
                          - name
                        properties:
                          name:
                            type: string
                            minLength: 1
                            maxLength: 4096
                            description: The name of one of the pod's resource claims.
                          request:
                            type: string
                            maxLength: 4096
                            description: One request of that claim; all of them if unset.
                      description: The claimed devices that the container uses.
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys:
                        - name
                  description: Overrides single values of the size, up to the operator's ceiling.
                  x-kubernetes-validations:
                    - message: a request must not be above its limit, and one for a device or huge pages must have an equal limit
                      rule: "oldSelf.hasValue() && self == oldSelf.value() || (!has(self.requests) || self.requests.all(key, has(self.limits) && key in self.limits ? (type(self.requests[key]) == int ? quantity('0').add(int(self.requests[key])) : quantity(self.requests[key])).compareTo((type(self.limits[key]) == int ? quantity('0').add(int(self.limits[key])) : quantity(self.limits[key]))) in ((key.startsWith('hugepages-') || key.contains('/') && !key.contains('kubernetes.io/')) ? [0] : [-1, 0]) : !(key.startsWith('hugepages-') || key.contains('/') && !key.contains('kubernetes.io/'))))"
                      optionalOldSelf: true
                    - message: a limit must be a whole number of devices or huge pages, and its key must not start with requests.
                      rule: "oldSelf.hasValue() && self == oldSelf.value() || (!has(self.limits) || self.limits.all(key, !(key.startsWith('hugepages-') || key.contains('/') && !key.contains('kubernetes.io/')) || !key.startsWith('requests.') && [(type(self.limits[key]) == int ? quantity('0').add(int(self.limits[key])) : quantity(self.limits[key])).asApproximateFloat()].all(n, n < 1e15 && n == double(int(n)) && (!key.startsWith('hugepages-') || int(n) % quantity(key.substring(10)).asInteger() == 0))))"
                      optionalOldSelf: true
                    - message: huge pages need an amount of cpu or memory too
                      rule: oldSelf.hasValue() && self == oldSelf.value() || (!(has(self.requests) && self.requests.exists(key, key.startsWith('hugepages-')) || has(self.limits) && self.limits.exists(key, key.startsWith('hugepages-'))) || (has(self.requests) && self.requests.exists(key, key in ['cpu', 'memory']) || has(self.limits) && self.limits.exists(key, key in ['cpu', 'memory'])))
                      optionalOldSelf: true
                    - message: claims cannot be used, because the pod has no resource claims
                      rule: oldSelf.hasValue() && self == oldSelf.value() || (!has(self.claims) || size(self.claims) == 0)
                      optionalOldSelf: true
                env:
                  type: array
                  maxItems: 256
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                        minLength: 1
                        maxLength: 4096
                        pattern: ^([ -<>-~]+)$
                        description: The variable's name.
                      value:
                        type: string
                        maxLength: 131072
                        description: Its value, in which $(NAME) stands for an earlier variable.
                      valueFrom:
                        type: object
                        properties:
                          configMapKeyRef:
                            type: object
                            required:
                              - name
                              - key
                            properties:
                              name:
                                type: string
                                minLength: 1
                                maxLength: 253
                                pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*)$
                                description: The name of the ConfigMap.
                              key:
                                type: string
                                minLength: 1
                                maxLength: 253
                                pattern: ^([.]?[\-\w][\-.\w]*)$
                                description: The key to read.
                              optional:
                                type: boolean
                                description: Start the container even if the ConfigMap or the key is missing.
                            description: A key of a ConfigMap in the same namespace.
                            x-kubernetes-map-type: atomic
                          secretKeyRef:
                            type: object
                            required:
                              - name
                              - key
                            properties:
                              name:
                                type: string
                                minLength: 1
                                maxLength: 253
                                pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*)$
                                description: The name of the Secret.
                              key:
                                type: string
                                minLength: 1
                                maxLength: 253
                                pattern: ^([.]?[\-\w][\-.\w]*)$
                                description: The key to read.
                              optional:
                                type: boolean
                                description: Start the container even if the Secret or the key is missing.
                            description: A key of a Secret in the same namespace.
                            x-kubernetes-map-type: atomic
                          fieldRef:
                            type: object
                            required:
                              - fieldPath
                            properties:
                              apiVersion:
                                type: string
                                maxLength: 4096
                                pattern: ^(v1|)$
                                description: The version of the Pod schema that the path is in; v1 if unset.
                              fieldPath:
                                type: string
                                minLength: 1
                                maxLength: 253
                                pattern: ^(metadata[.](name|namespace|uid|labels\['([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?'\]|annotations\['([A-Za-z0-9]([\-A-Za-z0-9]*[A-Za-z0-9])?([.][A-Za-z0-9]([\-A-Za-z0-9]*[A-Za-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?'\])|spec[.](nodeName|host|serviceAccountName)|status[.](host|pod)IPs?)$
                                description: The field, such as metadata.name or status.podIP.
                            description: A field of the pod.
                            x-kubernetes-map-type: atomic
                          resourceFieldRef:
                            type: object
                            required:
                              - resource
                            properties:
                              containerName:
                                type: string
                                maxLength: 4096
                                description: The container to read from. A volume must name one.
                              resource:
                                type: string
                                minLength: 1
                                maxLength: 63
                                pattern: ^((limits|requests)[.](cpu|memory|ephemeral-storage|hugepages-\w+))$
                                description: The amount, such as limits.memory or requests.cpu.
                              divisor:
                                maxLength: 64
                                pattern: ^([+\-]?)(\d+(?:\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+\-]?\d{1,3})?$
                                description: The unit to count it in; 1 if unset.
                                minimum: 0
                                maximum: 1
                                anyOf:
                                  - type: integer
                                  - type: string
                                x-kubernetes-int-or-string: true
                                allOf:
                                  - pattern: ^([01]|1[mkMGTPE]|1[KMGTPE]i)$
                            description: A request or limit of a container.
                            x-kubernetes-map-type: atomic
                            x-kubernetes-validations:
                              - message: the divisor must be 1m or 1 for cpu, and 1 or a unit such as 1Mi for the rest
                                rule: oldSelf.hasValue() && self == oldSelf.value() || (!has(self.divisor) || self.divisor in [0, 1] || self.divisor in ['0', '1'] || self.resource.endsWith('.cpu') == (self.divisor == '1m'))
                                optionalOldSelf: true
                          fileKeyRef:
                            type: object
                            required:
                              - volumeName
                              - path
                              - key
                            properties:
                              volumeName:
                                type: string
                                minLength: 1
                                maxLength: 63
                                pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?)$
                                description: The volume that holds the file.
                              path:
                                type: string
                                minLength: 1
                                maxLength: 4096
                                pattern: ^(([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)?(/([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)?)*)$
                                description: The file's path in the volume.
                              key:
                                type: string
                                minLength: 1
                                maxLength: 4096
                                pattern: ^([ -<>-~]+)$
                                description: The variable to read from the file.
                              optional:
                                type: boolean
                                description: Start the container even if the file or the key is missing.
                            description: A variable in a file. The cluster must have the EnvFiles feature on.
                            x-kubernetes-map-type: atomic
                        description: Where to read the value, in place of giving it. Set one source.
                        x-kubernetes-validations:
                          - message: needs exactly one of configMapKeyRef, secretKeyRef, fieldRef, resourceFieldRef, fileKeyRef
                            rule: oldSelf.hasValue() && self == oldSelf.value() || ([has(self.configMapKeyRef), has(self.secretKeyRef), has(self.fieldRef), has(self.resourceFieldRef), has(self.fileKeyRef)].exists_one(isSet, isSet))
                            optionalOldSelf: true
                    x-kubernetes-validations:
                      - message: cannot have both value and valueFrom
                        rule: oldSelf.hasValue() && self == oldSelf.value() || (!has(self.valueFrom) || !(has(self.value) && size(self.value) > 0))
                        optionalOldSelf: true
                      - message: fileKeyRef needs a volume, and a WebApp has none
                        rule: oldSelf.hasValue() && self == oldSelf.value() || (!has(self.valueFrom) || !has(self.valueFrom.fileKeyRef))
                        optionalOldSelf: true
                  description: Environment variables. They win over the DATABASE_ ones.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                database:
                  type: object
                  required:
                    - host
                    - name
                    - credentialsSecret
                  properties:
                    host:
                      type: string
                      minLength: 1
                      maxLength: 253
                      description: Given to the app as DATABASE_HOST. It cannot be changed.
                      x-kubernetes-validations:
                        - rule: self == oldSelf
                          message: is immutable
                    port:
                      type: integer
                      format: int64
                      minimum: 1
                      maximum: 65535
                      description: Given to the app as DATABASE_PORT.
                      default: 5432
                    name:
                      type: string
                      minLength: 1
                      maxLength: 253
                      description: Given to the app as DATABASE_NAME.
                    credentialsSecret:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([\-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([\-a-z0-9]*[a-z0-9])?)*$
                      description: A Secret whose key password is given to the app as DATABASE_PASSWORD. A new password rolls the pods.
                  description: The database that the app uses.
                autoScaling:
                  type: object
                  required:
                    - maxReplicas
                  properties:
                    minReplicas:
                      type: integer
                      format: int64
                      minimum: 1
                      maximum: 100
                      description: The fewest pods, and the number that a new app starts with.
                      default: 1
                    maxReplicas:
                      type: integer
                      format: int64
                      minimum: 1
                      maximum: 1000
                      description: The most pods.
                    targetCPUUtilization:
                      type: integer
                      format: int64
                      minimum: 1
                      maximum: 100
                      description: The share of its CPU request that a pod should use, in percent.
                      default: 80
                  description: Leaves the number of pods to a HorizontalPodAutoscaler.
                  x-kubernetes-validations:
                    - rule: self.minReplicas <= self.maxReplicas
                      message: must not be above maxReplicas
                      fieldPath: .minReplicas
                ingress:
                  type: object
                  required:
                    - host
                  properties:
                    host:
                      type: string
                      maxLength: 253
                      pattern: ^(\*\.)?[a-z0-9]([\-a-z0-9]{0,61}[a-z0-9])?(\.[a-z0-9]([\-a-z0-9]{0,61}[a-z0-9])?)*$
                      description: The host name to answer for.
                      x-kubernetes-validations:
                        - message: must be a name, and not an IP address
                          rule: oldSelf.hasValue() && self == oldSelf.value() || (!self.matches('^[0-9]+([.][0-9]+){3}$'))
                          optionalOldSelf: true
                    tls:
                      type: boolean
                      description: Whether to serve HTTPS, which needs tlsSecret.
                      default: false
                    tlsSecret:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([\-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([\-a-z0-9]*[a-z0-9])?)*$
                      description: A Secret with a TLS certificate for the host.
                  description: Routes outside HTTP traffic to the app.
                  x-kubernetes-validations:
                    - rule: "!self.tls || has(self.tlsSecret)"
                      message: is required when tls is true
                      fieldPath: .tlsSecret
                healthCheck:
                  type: object
                  properties:
                    type:
                      type: string
                      enum:
                        - HTTP
                        - TCP
                        - None
                      description: HTTP asks for the path, TCP opens the port, and None turns the probes off.
                      default: HTTP
                    path:
                      type: string
                      maxLength: 1024
                      pattern: ^/
                      description: The path that HTTP probes ask for.
                      default: /health
                  description: The liveness and readiness probes.
                  default:
                    type: HTTP
                    path: /health
                imagePullSecrets:
                  type: array
                  maxItems: 16
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                        minLength: 1
                        maxLength: 4096
                        description: The name of an object in the same namespace.
                    x-kubernetes-map-type: atomic
                  description: Secrets for pulling the images.
                nodeSelector:
                  type: object
                  additionalProperties:
                    type: string
                    maxLength: 63
                    pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                  description: Labels that a node must have to run the pods.
                  x-kubernetes-validations:
                    - message: each key must be a label's, such as example.com/team
                      rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(key, size(key) <= 244 && key.matches('^(([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$')))
                      optionalOldSelf: true
                  maxProperties: 256
                tolerations:
                  type: array
                  maxItems: 64
                  items:
                    type: object
                    properties:
                      key:
                        type: string
                        maxLength: 253
                        pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                        description: The taint's key; any key if unset.
                      operator:
                        type: string
                        enum:
                          - Equal
                          - Exists
                        description: Whether the value must match; Equal if unset.
                      value:
                        type: string
                        maxLength: 63
                        pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                        description: The taint's value.
                      effect:
                        type: string
                        enum:
                          - NoSchedule
                          - PreferNoSchedule
                          - NoExecute
                        description: The taint's effect; any if unset.
                      tolerationSeconds:
                        type: integer
                        format: int64
                        description: How long the pod stays after a NoExecute taint appears; for ever if unset.
                  description: Node taints that the pods put up with.
                  x-kubernetes-validations:
                    - message: "[*]: the operator Exists takes no value, and Equal needs a key"
                      rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, has(each1.operator) && each1.operator == 'Exists' ? !(has(each1.value) && size(each1.value) > 0) : (has(each1.key) && size(each1.key) > 0)))"
                      optionalOldSelf: true
                    - message: "[*]: tolerationSeconds needs the effect NoExecute"
                      rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.tolerationSeconds) || has(each1.effect) && each1.effect == 'NoExecute'))
                      optionalOldSelf: true
                affinity:
                  type: object
                  properties:
                    nodeAffinity:
                      type: object
                      properties:
                        requiredDuringSchedulingIgnoredDuringExecution:
                          type: object
                          required:
                            - nodeSelectorTerms
                          properties:
                            nodeSelectorTerms:
                              type: array
                              minItems: 1
                              maxItems: 256
                              items:
                                type: object
                                properties:
                                  matchExpressions:
                                    type: array
                                    maxItems: 64
                                    items:
                                      type: object
                                      required:
                                        - key
                                        - operator
                                      properties:
                                        key:
                                          type: string
                                          minLength: 1
                                          maxLength: 253
                                          pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                          description: The label or field.
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                            - Gt
                                            - Lt
                                          description: How it is tested.
                                        values:
                                          type: array
                                          maxItems: 1024
                                          items:
                                            type: string
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                          description: The values for In and NotIn, or one integer for Gt and Lt.
                                    description: Tests of the node's labels, which must all pass.
                                  matchFields:
                                    type: array
                                    maxItems: 256
                                    items:
                                      type: object
                                      required:
                                        - key
                                        - operator
                                        - values
                                      properties:
                                        key:
                                          type: string
                                          minLength: 1
                                          maxLength: 4096
                                          pattern: ^(metadata[.]name)$
                                          description: The label or field.
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                            - Gt
                                            - Lt
                                          description: How it is tested.
                                          pattern: ^(In|NotIn)$
                                        values:
                                          type: array
                                          minItems: 1
                                          maxItems: 1
                                          items:
                                            type: string
                                            maxLength: 253
                                            pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*)$
                                          description: The values for In and NotIn, or one integer for Gt and Lt.
                                    description: Tests of the node's fields, which must all pass.
                                x-kubernetes-map-type: atomic
                              description: A node must match one of these.
                              x-kubernetes-validations:
                                - message: "[*].matchExpressions[*]: In and NotIn need values, Gt and Lt need one, and Exists and DoesNotExist take none"
                                  rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.matchExpressions) || (each1.matchExpressions.all(each2, each2.operator in ['Gt', 'Lt'] ? has(each2.values) && size(each2.values) == 1 : (has(each2.values) && size(each2.values) > 0) == (each2.operator in ['In', 'NotIn'])))))"
                                  optionalOldSelf: true
                          description: The pod is placed only on such nodes.
                          x-kubernetes-map-type: atomic
                        preferredDuringSchedulingIgnoredDuringExecution:
                          type: array
                          maxItems: 256
                          items:
                            type: object
                            required:
                              - weight
                              - preference
                            properties:
                              weight:
                                type: integer
                                format: int32
                                minimum: 1
                                maximum: 100
                                description: How much this preference counts, from 1 to 100.
                              preference:
                                type: object
                                properties:
                                  matchExpressions:
                                    type: array
                                    maxItems: 64
                                    items:
                                      type: object
                                      required:
                                        - key
                                        - operator
                                      properties:
                                        key:
                                          type: string
                                          minLength: 1
                                          maxLength: 253
                                          pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                          description: The label or field.
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                            - Gt
                                            - Lt
                                          description: How it is tested.
                                        values:
                                          type: array
                                          maxItems: 1024
                                          items:
                                            type: string
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                          description: The values for In and NotIn, or one integer for Gt and Lt.
                                    description: Tests of the node's labels, which must all pass.
                                  matchFields:
                                    type: array
                                    maxItems: 256
                                    items:
                                      type: object
                                      required:
                                        - key
                                        - operator
                                        - values
                                      properties:
                                        key:
                                          type: string
                                          minLength: 1
                                          maxLength: 4096
                                          pattern: ^(metadata[.]name)$
                                          description: The label or field.
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                            - Gt
                                            - Lt
                                          description: How it is tested.
                                          pattern: ^(In|NotIn)$
                                        values:
                                          type: array
                                          minItems: 1
                                          maxItems: 1
                                          items:
                                            type: string
                                            maxLength: 253
                                            pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*)$
                                          description: The values for In and NotIn, or one integer for Gt and Lt.
                                    description: Tests of the node's fields, which must all pass.
                                description: The nodes that get the weight.
                                x-kubernetes-map-type: atomic
                          description: Nodes with a greater total weight are preferred.
                          x-kubernetes-validations:
                            - message: "[*].preference.matchExpressions[*]: In and NotIn need values, Gt and Lt need one, and Exists and DoesNotExist take none"
                              rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.preference) || (!has(each1.preference.matchExpressions) || (each1.preference.matchExpressions.all(each2, each2.operator in ['Gt', 'Lt'] ? has(each2.values) && size(each2.values) == 1 : (has(each2.values) && size(each2.values) > 0) == (each2.operator in ['In', 'NotIn']))))))"
                              optionalOldSelf: true
                      description: The nodes to run on.
                    podAffinity:
                      type: object
                      properties:
                        requiredDuringSchedulingIgnoredDuringExecution:
                          type: array
                          maxItems: 64
                          items:
                            type: object
                            required:
                              - topologyKey
                            properties:
                              topologyKey:
                                type: string
                                minLength: 1
                                maxLength: 253
                                pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                description: Pods are near each other when their nodes have the same value for this label.
                              labelSelector:
                                type: object
                                properties:
                                  matchLabels:
                                    type: object
                                    additionalProperties:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                    description: Labels that must all have these values.
                                    maxProperties: 64
                                  matchExpressions:
                                    type: array
                                    maxItems: 64
                                    items:
                                      type: object
                                      required:
                                        - key
                                        - operator
                                      properties:
                                        key:
                                          type: string
                                          minLength: 1
                                          maxLength: 253
                                          pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                          description: The label's key.
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                          description: How the label is tested.
                                        values:
                                          type: array
                                          maxItems: 1024
                                          items:
                                            type: string
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                          description: The values for In and NotIn.
                                    description: Tests that must all pass.
                                description: The other pods.
                                x-kubernetes-map-type: atomic
                              namespaces:
                                type: array
                                maxItems: 256
                                items:
                                  type: string
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?)$
                                description: Their namespaces; the pod's own if this and namespaceSelector are unset.
                              namespaceSelector:
                                type: object
                                properties:
                                  matchLabels:
                                    type: object
                                    additionalProperties:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                    description: Labels that must all have these values.
                                    maxProperties: 64
                                  matchExpressions:
                                    type: array
                                    maxItems: 64
                                    items:
                                      type: object
                                      required:
                                        - key
                                        - operator
                                      properties:
                                        key:
                                          type: string
                                          minLength: 1
                                          maxLength: 253
                                          pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                          description: The label's key.
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                          description: How the label is tested.
                                        values:
                                          type: array
                                          maxItems: 1024
                                          items:
                                            type: string
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                          description: The values for In and NotIn.
                                    description: Tests that must all pass.
                                description: More namespaces, by label.
                                x-kubernetes-map-type: atomic
                              matchLabelKeys:
                                type: array
                                maxItems: 16
                                items:
                                  type: string
                                  maxLength: 253
                                  pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                description: Labels for which the other pods must have this pod's value.
                              mismatchLabelKeys:
                                type: array
                                maxItems: 16
                                items:
                                  type: string
                                  maxLength: 253
                                  pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                description: Labels for which the other pods must not have this pod's value.
                          description: All must hold where the pod is placed.
                          x-kubernetes-validations:
                            - message: "[*]: matchLabelKeys needs a labelSelector, and must repeat neither its keys nor its own"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !(has(each1.matchLabelKeys) && size(each1.matchLabelKeys) > 0) || has(each1.labelSelector) && each1.matchLabelKeys.all(key, each1.matchLabelKeys.exists_one(other, other == key) && !(has(each1.labelSelector.matchLabels) && key in each1.labelSelector.matchLabels)) && !(has(each1.labelSelector.matchExpressions) && each1.labelSelector.matchExpressions.exists(test, test.key in each1.matchLabelKeys))))
                              optionalOldSelf: true
                            - message: "[*]: mismatchLabelKeys needs a labelSelector, and must have no key of matchLabelKeys"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !(has(each1.mismatchLabelKeys) && size(each1.mismatchLabelKeys) > 0) || has(each1.labelSelector) && !(has(each1.matchLabelKeys) && each1.matchLabelKeys.exists(key, key in each1.mismatchLabelKeys))))
                              optionalOldSelf: true
                            - message: "[*].labelSelector.matchLabels: each key must be a label's, such as example.com/team"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.labelSelector) || (!has(each1.labelSelector.matchLabels) || (each1.labelSelector.matchLabels.all(key, size(key) <= 244 && key.matches('^(([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))))))
                              optionalOldSelf: true
                            - message: "[*].labelSelector.matchExpressions[*]: In and NotIn need values, Gt and Lt need one, and Exists and DoesNotExist take none"
                              rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.labelSelector) || (!has(each1.labelSelector.matchExpressions) || (each1.labelSelector.matchExpressions.all(each2, each2.operator in ['Gt', 'Lt'] ? has(each2.values) && size(each2.values) == 1 : (has(each2.values) && size(each2.values) > 0) == (each2.operator in ['In', 'NotIn']))))))"
                              optionalOldSelf: true
                            - message: "[*].namespaceSelector.matchLabels: each key must be a label's, such as example.com/team"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.namespaceSelector) || (!has(each1.namespaceSelector.matchLabels) || (each1.namespaceSelector.matchLabels.all(key, size(key) <= 244 && key.matches('^(([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))))))
                              optionalOldSelf: true
                            - message: "[*].namespaceSelector.matchExpressions[*]: In and NotIn need values, Gt and Lt need one, and Exists and DoesNotExist take none"
                              rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.namespaceSelector) || (!has(each1.namespaceSelector.matchExpressions) || (each1.namespaceSelector.matchExpressions.all(each2, each2.operator in ['Gt', 'Lt'] ? has(each2.values) && size(each2.values) == 1 : (has(each2.values) && size(each2.values) > 0) == (each2.operator in ['In', 'NotIn']))))))"
                              optionalOldSelf: true
                        preferredDuringSchedulingIgnoredDuringExecution:
                          type: array
                          maxItems: 64
                          items:
                            type: object
                            required:
                              - weight
                              - podAffinityTerm
                            properties:
                              weight:
                                type: integer
                                format: int32
                                minimum: 1
                                maximum: 100
                                description: How much this preference counts, from 1 to 100.
                              podAffinityTerm:
                                type: object
                                required:
                                  - topologyKey
                                properties:
                                  topologyKey:
                                    type: string
                                    minLength: 1
                                    maxLength: 253
                                    pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                    description: Pods are near each other when their nodes have the same value for this label.
                                  labelSelector:
                                    type: object
                                    properties:
                                      matchLabels:
                                        type: object
                                        additionalProperties:
                                          type: string
                                          maxLength: 63
                                          pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                        description: Labels that must all have these values.
                                        maxProperties: 64
                                      matchExpressions:
                                        type: array
                                        maxItems: 64
                                        items:
                                          type: object
                                          required:
                                            - key
                                            - operator
                                          properties:
                                            key:
                                              type: string
                                              minLength: 1
                                              maxLength: 253
                                              pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                              description: The label's key.
                                            operator:
                                              type: string
                                              enum:
                                                - In
                                                - NotIn
                                                - Exists
                                                - DoesNotExist
                                              description: How the label is tested.
                                            values:
                                              type: array
                                              maxItems: 1024
                                              items:
                                                type: string
                                                maxLength: 63
                                                pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                              description: The values for In and NotIn.
                                        description: Tests that must all pass.
                                    description: The other pods.
                                    x-kubernetes-map-type: atomic
                                  namespaces:
                                    type: array
                                    maxItems: 256
                                    items:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?)$
                                    description: Their namespaces; the pod's own if this and namespaceSelector are unset.
                                  namespaceSelector:
                                    type: object
                                    properties:
                                      matchLabels:
                                        type: object
                                        additionalProperties:
                                          type: string
                                          maxLength: 63
                                          pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                        description: Labels that must all have these values.
                                        maxProperties: 64
                                      matchExpressions:
                                        type: array
                                        maxItems: 64
                                        items:
                                          type: object
                                          required:
                                            - key
                                            - operator
                                          properties:
                                            key:
                                              type: string
                                              minLength: 1
                                              maxLength: 253
                                              pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                              description: The label's key.
                                            operator:
                                              type: string
                                              enum:
                                                - In
                                                - NotIn
                                                - Exists
                                                - DoesNotExist
                                              description: How the label is tested.
                                            values:
                                              type: array
                                              maxItems: 1024
                                              items:
                                                type: string
                                                maxLength: 63
                                                pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                              description: The values for In and NotIn.
                                        description: Tests that must all pass.
                                    description: More namespaces, by label.
                                    x-kubernetes-map-type: atomic
                                  matchLabelKeys:
                                    type: array
                                    maxItems: 16
                                    items:
                                      type: string
                                      maxLength: 253
                                      pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                    description: Labels for which the other pods must have this pod's value.
                                  mismatchLabelKeys:
                                    type: array
                                    maxItems: 16
                                    items:
                                      type: string
                                      maxLength: 253
                                      pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                    description: Labels for which the other pods must not have this pod's value.
                                description: What earns the weight.
                          description: Nodes with a greater total weight are preferred.
                          x-kubernetes-validations:
                            - message: "[*].podAffinityTerm: matchLabelKeys needs a labelSelector, and must repeat neither its keys nor its own"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podAffinityTerm) || (!(has(each1.podAffinityTerm.matchLabelKeys) && size(each1.podAffinityTerm.matchLabelKeys) > 0) || has(each1.podAffinityTerm.labelSelector) && each1.podAffinityTerm.matchLabelKeys.all(key, each1.podAffinityTerm.matchLabelKeys.exists_one(other, other == key) && !(has(each1.podAffinityTerm.labelSelector.matchLabels) && key in each1.podAffinityTerm.labelSelector.matchLabels)) && !(has(each1.podAffinityTerm.labelSelector.matchExpressions) && each1.podAffinityTerm.labelSelector.matchExpressions.exists(test, test.key in each1.podAffinityTerm.matchLabelKeys)))))
                              optionalOldSelf: true
                            - message: "[*].podAffinityTerm: mismatchLabelKeys needs a labelSelector, and must have no key of matchLabelKeys"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podAffinityTerm) || (!(has(each1.podAffinityTerm.mismatchLabelKeys) && size(each1.podAffinityTerm.mismatchLabelKeys) > 0) || has(each1.podAffinityTerm.labelSelector) && !(has(each1.podAffinityTerm.matchLabelKeys) && each1.podAffinityTerm.matchLabelKeys.exists(key, key in each1.podAffinityTerm.mismatchLabelKeys)))))
                              optionalOldSelf: true
                            - message: "[*].podAffinityTerm.labelSelector.matchLabels: each key must be a label's, such as example.com/team"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podAffinityTerm) || (!has(each1.podAffinityTerm.labelSelector) || (!has(each1.podAffinityTerm.labelSelector.matchLabels) || (each1.podAffinityTerm.labelSelector.matchLabels.all(key, size(key) <= 244 && key.matches('^(([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$')))))))
                              optionalOldSelf: true
                            - message: "[*].podAffinityTerm.labelSelector.matchExpressions[*]: In and NotIn need values, Gt and Lt need one, and Exists and DoesNotExist take none"
                              rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podAffinityTerm) || (!has(each1.podAffinityTerm.labelSelector) || (!has(each1.podAffinityTerm.labelSelector.matchExpressions) || (each1.podAffinityTerm.labelSelector.matchExpressions.all(each2, each2.operator in ['Gt', 'Lt'] ? has(each2.values) && size(each2.values) == 1 : (has(each2.values) && size(each2.values) > 0) == (each2.operator in ['In', 'NotIn'])))))))"
                              optionalOldSelf: true
                            - message: "[*].podAffinityTerm.namespaceSelector.matchLabels: each key must be a label's, such as example.com/team"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podAffinityTerm) || (!has(each1.podAffinityTerm.namespaceSelector) || (!has(each1.podAffinityTerm.namespaceSelector.matchLabels) || (each1.podAffinityTerm.namespaceSelector.matchLabels.all(key, size(key) <= 244 && key.matches('^(([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$')))))))
                              optionalOldSelf: true
                            - message: "[*].podAffinityTerm.namespaceSelector.matchExpressions[*]: In and NotIn need values, Gt and Lt need one, and Exists and DoesNotExist take none"
                              rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podAffinityTerm) || (!has(each1.podAffinityTerm.namespaceSelector) || (!has(each1.podAffinityTerm.namespaceSelector.matchExpressions) || (each1.podAffinityTerm.namespaceSelector.matchExpressions.all(each2, each2.operator in ['Gt', 'Lt'] ? has(each2.values) && size(each2.values) == 1 : (has(each2.values) && size(each2.values) > 0) == (each2.operator in ['In', 'NotIn'])))))))"
                              optionalOldSelf: true
                      description: The pods to run near.
                    podAntiAffinity:
                      type: object
                      properties:
                        requiredDuringSchedulingIgnoredDuringExecution:
                          type: array
                          maxItems: 64
                          items:
                            type: object
                            required:
                              - topologyKey
                            properties:
                              topologyKey:
                                type: string
                                minLength: 1
                                maxLength: 253
                                pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                description: Pods are near each other when their nodes have the same value for this label.
                              labelSelector:
                                type: object
                                properties:
                                  matchLabels:
                                    type: object
                                    additionalProperties:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                    description: Labels that must all have these values.
                                    maxProperties: 64
                                  matchExpressions:
                                    type: array
                                    maxItems: 64
                                    items:
                                      type: object
                                      required:
                                        - key
                                        - operator
                                      properties:
                                        key:
                                          type: string
                                          minLength: 1
                                          maxLength: 253
                                          pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                          description: The label's key.
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                          description: How the label is tested.
                                        values:
                                          type: array
                                          maxItems: 1024
                                          items:
                                            type: string
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                          description: The values for In and NotIn.
                                    description: Tests that must all pass.
                                description: The other pods.
                                x-kubernetes-map-type: atomic
                              namespaces:
                                type: array
                                maxItems: 256
                                items:
                                  type: string
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?)$
                                description: Their namespaces; the pod's own if this and namespaceSelector are unset.
                              namespaceSelector:
                                type: object
                                properties:
                                  matchLabels:
                                    type: object
                                    additionalProperties:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                    description: Labels that must all have these values.
                                    maxProperties: 64
                                  matchExpressions:
                                    type: array
                                    maxItems: 64
                                    items:
                                      type: object
                                      required:
                                        - key
                                        - operator
                                      properties:
                                        key:
                                          type: string
                                          minLength: 1
                                          maxLength: 253
                                          pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                          description: The label's key.
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                          description: How the label is tested.
                                        values:
                                          type: array
                                          maxItems: 1024
                                          items:
                                            type: string
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                          description: The values for In and NotIn.
                                    description: Tests that must all pass.
                                description: More namespaces, by label.
                                x-kubernetes-map-type: atomic
                              matchLabelKeys:
                                type: array
                                maxItems: 16
                                items:
                                  type: string
                                  maxLength: 253
                                  pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                description: Labels for which the other pods must have this pod's value.
                              mismatchLabelKeys:
                                type: array
                                maxItems: 16
                                items:
                                  type: string
                                  maxLength: 253
                                  pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                description: Labels for which the other pods must not have this pod's value.
                          description: All must hold where the pod is placed.
                          x-kubernetes-validations:
                            - message: "[*]: matchLabelKeys needs a labelSelector, and must repeat neither its keys nor its own"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !(has(each1.matchLabelKeys) && size(each1.matchLabelKeys) > 0) || has(each1.labelSelector) && each1.matchLabelKeys.all(key, each1.matchLabelKeys.exists_one(other, other == key) && !(has(each1.labelSelector.matchLabels) && key in each1.labelSelector.matchLabels)) && !(has(each1.labelSelector.matchExpressions) && each1.labelSelector.matchExpressions.exists(test, test.key in each1.matchLabelKeys))))
                              optionalOldSelf: true
                            - message: "[*]: mismatchLabelKeys needs a labelSelector, and must have no key of matchLabelKeys"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !(has(each1.mismatchLabelKeys) && size(each1.mismatchLabelKeys) > 0) || has(each1.labelSelector) && !(has(each1.matchLabelKeys) && each1.matchLabelKeys.exists(key, key in each1.mismatchLabelKeys))))
                              optionalOldSelf: true
                            - message: "[*].labelSelector.matchLabels: each key must be a label's, such as example.com/team"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.labelSelector) || (!has(each1.labelSelector.matchLabels) || (each1.labelSelector.matchLabels.all(key, size(key) <= 244 && key.matches('^(([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))))))
                              optionalOldSelf: true
                            - message: "[*].labelSelector.matchExpressions[*]: In and NotIn need values, Gt and Lt need one, and Exists and DoesNotExist take none"
                              rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.labelSelector) || (!has(each1.labelSelector.matchExpressions) || (each1.labelSelector.matchExpressions.all(each2, each2.operator in ['Gt', 'Lt'] ? has(each2.values) && size(each2.values) == 1 : (has(each2.values) && size(each2.values) > 0) == (each2.operator in ['In', 'NotIn']))))))"
                              optionalOldSelf: true
                            - message: "[*].namespaceSelector.matchLabels: each key must be a label's, such as example.com/team"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.namespaceSelector) || (!has(each1.namespaceSelector.matchLabels) || (each1.namespaceSelector.matchLabels.all(key, size(key) <= 244 && key.matches('^(([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))))))
                              optionalOldSelf: true
                            - message: "[*].namespaceSelector.matchExpressions[*]: In and NotIn need values, Gt and Lt need one, and Exists and DoesNotExist take none"
                              rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.namespaceSelector) || (!has(each1.namespaceSelector.matchExpressions) || (each1.namespaceSelector.matchExpressions.all(each2, each2.operator in ['Gt', 'Lt'] ? has(each2.values) && size(each2.values) == 1 : (has(each2.values) && size(each2.values) > 0) == (each2.operator in ['In', 'NotIn']))))))"
                              optionalOldSelf: true
                        preferredDuringSchedulingIgnoredDuringExecution:
                          type: array
                          maxItems: 64
                          items:
                            type: object
                            required:
                              - weight
                              - podAffinityTerm
                            properties:
                              weight:
                                type: integer
                                format: int32
                                minimum: 1
                                maximum: 100
                                description: How much this preference counts, from 1 to 100.
                              podAffinityTerm:
                                type: object
                                required:
                                  - topologyKey
                                properties:
                                  topologyKey:
                                    type: string
                                    minLength: 1
                                    maxLength: 253
                                    pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                    description: Pods are near each other when their nodes have the same value for this label.
                                  labelSelector:
                                    type: object
                                    properties:
                                      matchLabels:
                                        type: object
                                        additionalProperties:
                                          type: string
                                          maxLength: 63
                                          pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                        description: Labels that must all have these values.
                                        maxProperties: 64
                                      matchExpressions:
                                        type: array
                                        maxItems: 64
                                        items:
                                          type: object
                                          required:
                                            - key
                                            - operator
                                          properties:
                                            key:
                                              type: string
                                              minLength: 1
                                              maxLength: 253
                                              pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                              description: The label's key.
                                            operator:
                                              type: string
                                              enum:
                                                - In
                                                - NotIn
                                                - Exists
                                                - DoesNotExist
                                              description: How the label is tested.
                                            values:
                                              type: array
                                              maxItems: 1024
                                              items:
                                                type: string
                                                maxLength: 63
                                                pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                              description: The values for In and NotIn.
                                        description: Tests that must all pass.
                                    description: The other pods.
                                    x-kubernetes-map-type: atomic
                                  namespaces:
                                    type: array
                                    maxItems: 256
                                    items:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?)$
                                    description: Their namespaces; the pod's own if this and namespaceSelector are unset.
                                  namespaceSelector:
                                    type: object
                                    properties:
                                      matchLabels:
                                        type: object
                                        additionalProperties:
                                          type: string
                                          maxLength: 63
                                          pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                        description: Labels that must all have these values.
                                        maxProperties: 64
                                      matchExpressions:
                                        type: array
                                        maxItems: 64
                                        items:
                                          type: object
                                          required:
                                            - key
                                            - operator
                                          properties:
                                            key:
                                              type: string
                                              minLength: 1
                                              maxLength: 253
                                              pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                              description: The label's key.
                                            operator:
                                              type: string
                                              enum:
                                                - In
                                                - NotIn
                                                - Exists
                                                - DoesNotExist
                                              description: How the label is tested.
                                            values:
                                              type: array
                                              maxItems: 1024
                                              items:
                                                type: string
                                                maxLength: 63
                                                pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                              description: The values for In and NotIn.
                                        description: Tests that must all pass.
                                    description: More namespaces, by label.
                                    x-kubernetes-map-type: atomic
                                  matchLabelKeys:
                                    type: array
                                    maxItems: 16
                                    items:
                                      type: string
                                      maxLength: 253
                                      pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                    description: Labels for which the other pods must have this pod's value.
                                  mismatchLabelKeys:
                                    type: array
                                    maxItems: 16
                                    items:
                                      type: string
                                      maxLength: 253
                                      pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                    description: Labels for which the other pods must not have this pod's value.
                                description: What earns the weight.
                          description: Nodes with a greater total weight are preferred.
                          x-kubernetes-validations:
                            - message: "[*].podAffinityTerm: matchLabelKeys needs a labelSelector, and must repeat neither its keys nor its own"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podAffinityTerm) || (!(has(each1.podAffinityTerm.matchLabelKeys) && size(each1.podAffinityTerm.matchLabelKeys) > 0) || has(each1.podAffinityTerm.labelSelector) && each1.podAffinityTerm.matchLabelKeys.all(key, each1.podAffinityTerm.matchLabelKeys.exists_one(other, other == key) && !(has(each1.podAffinityTerm.labelSelector.matchLabels) && key in each1.podAffinityTerm.labelSelector.matchLabels)) && !(has(each1.podAffinityTerm.labelSelector.matchExpressions) && each1.podAffinityTerm.labelSelector.matchExpressions.exists(test, test.key in each1.podAffinityTerm.matchLabelKeys)))))
                              optionalOldSelf: true
                            - message: "[*].podAffinityTerm: mismatchLabelKeys needs a labelSelector, and must have no key of matchLabelKeys"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podAffinityTerm) || (!(has(each1.podAffinityTerm.mismatchLabelKeys) && size(each1.podAffinityTerm.mismatchLabelKeys) > 0) || has(each1.podAffinityTerm.labelSelector) && !(has(each1.podAffinityTerm.matchLabelKeys) && each1.podAffinityTerm.matchLabelKeys.exists(key, key in each1.podAffinityTerm.mismatchLabelKeys)))))
                              optionalOldSelf: true
                            - message: "[*].podAffinityTerm.labelSelector.matchLabels: each key must be a label's, such as example.com/team"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podAffinityTerm) || (!has(each1.podAffinityTerm.labelSelector) || (!has(each1.podAffinityTerm.labelSelector.matchLabels) || (each1.podAffinityTerm.labelSelector.matchLabels.all(key, size(key) <= 244 && key.matches('^(([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$')))))))
                              optionalOldSelf: true
                            - message: "[*].podAffinityTerm.labelSelector.matchExpressions[*]: In and NotIn need values, Gt and Lt need one, and Exists and DoesNotExist take none"
                              rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podAffinityTerm) || (!has(each1.podAffinityTerm.labelSelector) || (!has(each1.podAffinityTerm.labelSelector.matchExpressions) || (each1.podAffinityTerm.labelSelector.matchExpressions.all(each2, each2.operator in ['Gt', 'Lt'] ? has(each2.values) && size(each2.values) == 1 : (has(each2.values) && size(each2.values) > 0) == (each2.operator in ['In', 'NotIn'])))))))"
                              optionalOldSelf: true
                            - message: "[*].podAffinityTerm.namespaceSelector.matchLabels: each key must be a label's, such as example.com/team"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podAffinityTerm) || (!has(each1.podAffinityTerm.namespaceSelector) || (!has(each1.podAffinityTerm.namespaceSelector.matchLabels) || (each1.podAffinityTerm.namespaceSelector.matchLabels.all(key, size(key) <= 244 && key.matches('^(([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$')))))))
                              optionalOldSelf: true
                            - message: "[*].podAffinityTerm.namespaceSelector.matchExpressions[*]: In and NotIn need values, Gt and Lt need one, and Exists and DoesNotExist take none"
                              rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podAffinityTerm) || (!has(each1.podAffinityTerm.namespaceSelector) || (!has(each1.podAffinityTerm.namespaceSelector.matchExpressions) || (each1.podAffinityTerm.namespaceSelector.matchExpressions.all(each2, each2.operator in ['Gt', 'Lt'] ? has(each2.values) && size(each2.values) == 1 : (has(each2.values) && size(each2.values) > 0) == (each2.operator in ['In', 'NotIn'])))))))"
                              optionalOldSelf: true
                      description: The pods to keep away from.
                  description: Which nodes and pods to run near, or away from.
                securityContext:
                  type: object
                  properties:
                    runAsUser:
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 2147483647
                      description: The user id to run as; the image's if unset.
                    runAsGroup:
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 2147483647
                      description: The group id to run as.
                    runAsNonRoot:
                      type: boolean
                      description: Refuses to start a container that would run as root.
                    seccompProfile:
                      type: object
                      required:
                        - type
                      properties:
                        type:
                          type: string
                          enum:
                            - RuntimeDefault
                            - Localhost
                            - Unconfined
                          description: The runtime's profile, one on the node, or none.
                        localhostProfile:
                          type: string
                          maxLength: 4096
                          pattern: ^(([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)(/([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)?)*|)$
                          description: Which profile on the node, when the type is Localhost.
                      description: Limits the system calls that processes may make.
                      x-kubernetes-validations:
                        - message: the type Localhost needs a localhostProfile, and no other type takes one
                          rule: oldSelf.hasValue() && self == oldSelf.value() || (has(self.localhostProfile) == (self.type == 'Localhost'))
                          optionalOldSelf: true
                    appArmorProfile:
                      type: object
                      required:
                        - type
                      properties:
                        type:
                          type: string
                          enum:
                            - RuntimeDefault
                            - Localhost
                            - Unconfined
                          description: The runtime's profile, one on the node, or none.
                        localhostProfile:
                          type: string
                          maxLength: 1000
                          pattern: ^([!-~]([^\n\r\x{2028}\x{2029}]*[!-~])?)$
                          description: Which profile on the node, when the type is Localhost.
                      description: The AppArmor profile to run under.
                      x-kubernetes-validations:
                        - message: the type Localhost needs a localhostProfile, and no other type takes one
                          rule: oldSelf.hasValue() && self == oldSelf.value() || (has(self.localhostProfile) == (self.type == 'Localhost'))
                          optionalOldSelf: true
                    seLinuxOptions:
                      type: object
                      properties:
                        user:
                          type: string
                          maxLength: 4096
                          description: The label's user.
                        role:
                          type: string
                          maxLength: 4096
                          description: The label's role.
                        type:
                          type: string
                          maxLength: 4096
                          description: The label's type.
                        level:
                          type: string
                          maxLength: 4096
                          description: The label's level.
                      description: The SELinux label to run with.
                    windowsOptions:
                      type: object
                      properties:
                        gmsaCredentialSpec:
                          type: string
                          minLength: 1
                          maxLength: 16384
                          description: The contents of a GMSA credential spec.
                        gmsaCredentialSpecName:
                          type: string
                          maxLength: 253
                          pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*)$
                          description: The name of a GMSA credential spec.
                        hostProcess:
                          type: boolean
                          description: Runs the container as a process of the host.
                          x-kubernetes-validations:
                            - message: cannot be true, because the pod is not on the host's network
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (!self)
                              optionalOldSelf: true
                        runAsUserName:
                          type: string
                          maxLength: 104
                          pattern: ^((([^\x{0}-\x{1f}\x{7f}\\/:*?"<>|.][^\x{0}-\x{1f}\x{7f}\\/:*?"<>|]{0,14}|[a-zA-Z0-9]([\-a-zA-Z0-9]{0,61}[a-zA-Z0-9])?([.][a-zA-Z0-9]([\-a-zA-Z0-9]{0,61}[a-zA-Z0-9])?)*)\\)?[. ]*[^\x{0}-\x{1f}\x{7f}\\/:*?"<>|;=,+@\[\]. ][^\x{0}-\x{1f}\x{7f}\\/:*?"<>|;=,+@\[\]]*)$
                          description: The Windows user to run as.
                          x-kubernetes-validations:
                            - message: must be at most 104 bytes
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (size(bytes(self)) <= 104)
                              optionalOldSelf: true
                      description: Settings for Windows nodes.
                    allowPrivilegeEscalation:
                      type: boolean
                      description: Whether a process may gain more privileges than its parent.
                    privileged:
                      type: boolean
                      description: Gives the container nearly all the powers of root on the node.
                    readOnlyRootFilesystem:
                      type: boolean
                      description: Makes the image's own files read-only.
                    procMount:
                      type: string
                      enum:
                        - Default
                        - Unmasked
                      description: Whether sensitive parts of /proc are hidden.
                    capabilities:
                      type: object
                      properties:
                        add:
                          type: array
                          maxItems: 256
                          items:
                            type: string
                            maxLength: 4096
                          description: Capabilities to grant.
                        drop:
                          type: array
                          maxItems: 256
                          items:
                            type: string
                            maxLength: 4096
                          description: Capabilities to take away, or ALL.
                      description: Changes to the container runtime's set of Linux capabilities.
                  description: The container's user and privileges.
                  x-kubernetes-validations:
                    - message: allowPrivilegeEscalation cannot be false with privileged or CAP_SYS_ADMIN
                      rule: oldSelf.hasValue() && self == oldSelf.value() || (!has(self.allowPrivilegeEscalation) || self.allowPrivilegeEscalation || !((has(self.privileged) && self.privileged) || has(self.capabilities) && has(self.capabilities.add) && 'CAP_SYS_ADMIN' in self.capabilities.add))
                      optionalOldSelf: true
                    - message: procMount cannot be Unmasked, because the pod has no user namespace
                      rule: oldSelf.hasValue() && self == oldSelf.value() || (!has(self.procMount) || self.procMount == 'Default')
                      optionalOldSelf: true
                progressDeadlineSeconds:
                  type: integer
                  format: int64
                  minimum: 1
                  maximum: 86400
                  description: How long a rollout may make no progress before the phase is Failed.
                  default: 600
                ingressClassName:
                  type: string
                  maxLength: 253
                  pattern: ^[a-z0-9]([\-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([\-a-z0-9]*[a-z0-9])?)*$
                  description: The Ingress's class. The cluster's default if left out.
              description: What is asked for.
              x-kubernetes-validations:
                - message: must be at most 262144 characters long in all
                  rule: oldSelf.hasValue() && self == oldSelf.value() || ([size('%s'.format([dyn(self)]))].all(now, now <= 262144 || oldSelf.hasValue() && [size('%s'.format([dyn(oldSelf.value())]))].all(was, was > 262144 && now <= was + 4096)))
                  optionalOldSelf: true
            status:
              type: object
              properties:
                phase:
                  type: string
                  enum:
                    - Pending
                    - Running
                    - Updating
                    - Failed
                    - Paused
                  description: The state in one word.
                availableReplicas:
                  type: integer
                  format: int64
                  description: How many pods can take traffic.
                serviceURL:
                  type: string
                  description: Where the app answers inside its cluster.
                lastDeployed:
                  type: string
                  format: date-time
                  pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
                  allOf:
                    - minItems: 1
                      maxItems: 0
                  description: When the last rollout completed.
                deployedRevision:
                  type: string
                  description: Identifies the pods of the last rollout. Absent during the next.
                cluster:
                  type: string
                  description: The cluster that the children are in. Absent for the operator's own.
                conditions:
                  type: array
                  items:
                    type: object
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - lastTransitionTime
                    properties:
                      type:
                        type: string
                        maxLength: 316
                        description: What the condition is about, such as Ready.
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        description: Whether it holds.
                      reason:
                        type: string
                        minLength: 1
                        maxLength: 1024
                        description: Why, as one CamelCase word for programs.
                      message:
                        type: string
                        maxLength: 32768
                        description: Why, for people.
                      lastTransitionTime:
                        type: string
                        format: date-time
                        description: When the status last changed.
                      observedGeneration:
                        type: integer
                        format: int64
                        minimum: 0
                        description: The metadata.generation that it was judged for.
                  description: The state of the resource, one entry for each aspect.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                observedGeneration:
                  type: integer
                  format: int64
                  description: The metadata.generation that this status describes.
              description: What the operator last observed.
          x-kubernetes-validations:
            - rule: "!(has(oldSelf.spec.database)) || (has(self.spec.database))"
              message: is immutable, and cannot be removed
              fieldPath: .spec.database.host
              reason: FieldValueForbidden
    - name: v1alpha1
      served: true
      storage: false
      additionalPrinterColumns:
        - name: Phase
          type: string
          jsonPath: .status.phase
        - name: Replicas
          type: integer
          jsonPath: .status.availableReplicas
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          type: object
          description: "A web application: a Deployment and its Service, with an Ingress and an autoscaler if asked for."
          required:
            - spec
          properties:
            apiVersion:
              type: string
              description: The group and version of this object's schema.
            kind:
              type: string
              description: The kind of this object.
            metadata:
              type: object
              properties:
                name:
                  type: string
                  maxLength: 63
                  pattern: ^[a-z]([\-a-z0-9]*[a-z0-9])?$
            spec:
              type: object
              required:
                - name
                - image
              properties:
                name:
                  type: string
                  minLength: 1
                  maxLength: 253
                  description: A name for people, kept on the children as the annotation webapp.example.com/display-name.
                image:
                  type: string
                  maxLength: 1024
                  pattern: ^(([a-zA-Z0-9]([a-zA-Z0-9\-]*[a-zA-Z0-9])?(\.[a-zA-Z0-9]([a-zA-Z0-9\-]*[a-zA-Z0-9])?)*|\[[a-fA-F0-9:]+\])(:[0-9]+)?/)?[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*(/[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*)*(:\w[\w.\-]{0,127})?(@[A-Za-z][A-Za-z0-9]*([\-_+.][A-Za-z][A-Za-z0-9]*)*:[0-9a-fA-F]{32,})?$
                  description: The container image to run.
                replicas:
                  type: integer
                  format: int64
                  minimum: 1
                  maximum: 100
                  description: How many pods to run. Ignored while autoScaling is set.
                  default: 1
                port:
                  type: integer
                  format: int64
                  minimum: 1
                  maximum: 65535
                  description: The port that the container listens on. The Service offers it as 80.
                  default: 8080
                size:
                  type: string
                  enum:
                    - small
                    - medium
                    - large
                  description: A preset for the container's requests and limits.
                  default: small
                resources:
                  type: object
                  properties:
                    requests:
                      type: object
                      additionalProperties:
                        maxLength: 64
                        pattern: ^([+\-]?)(\d+(?:\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+\-]?\d{1,3})?$
                        minimum: 0
                        anyOf:
                          - type: integer
                          - type: string
                        x-kubernetes-int-or-string: true
                        allOf:
                          - pattern: ^[+.0-9]
                      description: "What is set aside for the container, by resource: cpu, memory and so on."
                      maxProperties: 12
                      x-kubernetes-validations:
                        - message: each key must be cpu, memory, ephemeral-storage, hugepages-SIZE or a name such as example.com/gpu
                          rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(key, size(key) <= 244 && key.matches('^(cpu|memory|ephemeral-storage|hugepages-[1-9][0-9]{0,6}[KMG]i|[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$')))
                          optionalOldSelf: true
                    limits:
                      type: object
                      additionalProperties:
                        maxLength: 64
                        pattern: ^([+\-]?)(\d+(?:\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+\-]?\d{1,3})?$
                        minimum: 0
                        anyOf:
                          - type: integer
                          - type: string
                        x-kubernetes-int-or-string: true
                        allOf:
                          - pattern: ^[+.0-9]
                      description: The most that the container may use, by resource.
                      maxProperties: 12
                      x-kubernetes-validations:
                        - message: each key must be cpu, memory, ephemeral-storage, hugepages-SIZE or a name such as example.com/gpu
                          rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(key, size(key) <= 244 && key.matches('^(cpu|memory|ephemeral-storage|hugepages-[1-9][0-9]{0,6}[KMG]i|[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$')))
                          optionalOldSelf: true
                    claims:
                      type: array
                      maxItems: 256
                      items:
                        type: object
                        required:
                          - name
                        properties:
                          name:
                            type: string
                            minLength: 1
                            maxLength: 4096
                            description: The name of one of the pod's resource claims.
                          request:
                            type: string
                            maxLength: 4096
                            description: One request of that claim; all of them if unset.
                      description: The claimed devices that the container uses.
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys:
                        - name
                  description: Overrides single values of the size, up to the operator's ceiling.
                  x-kubernetes-validations:
                    - message: a request must not be above its limit, and one for a device or huge pages must have an equal limit
                      rule: "oldSelf.hasValue() && self == oldSelf.value() || (!has(self.requests) || self.requests.all(key, has(self.limits) && key in self.limits ? (type(self.requests[key]) == int ? quantity('0').add(int(self.requests[key])) : quantity(self.requests[key])).compareTo((type(self.limits[key]) == int ? quantity('0').add(int(self.limits[key])) : quantity(self.limits[key]))) in ((key.startsWith('hugepages-') || key.contains('/') && !key.contains('kubernetes.io/')) ? [0] : [-1, 0]) : !(key.startsWith('hugepages-') || key.contains('/') && !key.contains('kubernetes.io/'))))"
                      optionalOldSelf: true
                    - message: a limit must be a whole number of devices or huge pages, and its key must not start with requests.
                      rule: "oldSelf.hasValue() && self == oldSelf.value() || (!has(self.limits) || self.limits.all(key, !(key.startsWith('hugepages-') || key.contains('/') && !key.contains('kubernetes.io/')) || !key.startsWith('requests.') && [(type(self.limits[key]) == int ? quantity('0').add(int(self.limits[key])) : quantity(self.limits[key])).asApproximateFloat()].all(n, n < 1e15 && n == double(int(n)) && (!key.startsWith('hugepages-') || int(n) % quantity(key.substring(10)).asInteger() == 0))))"
                      optionalOldSelf: true
                    - message: huge pages need an amount of cpu or memory too
                      rule: oldSelf.hasValue() && self == oldSelf.value() || (!(has(self.requests) && self.requests.exists(key, key.startsWith('hugepages-')) || has(self.limits) && self.limits.exists(key, key.startsWith('hugepages-'))) || (has(self.requests) && self.requests.exists(key, key in ['cpu', 'memory']) || has(self.limits) && self.limits.exists(key, key in ['cpu', 'memory'])))
                      optionalOldSelf: true
                    - message: claims cannot be used, because the pod has no resource claims
                      rule: oldSelf.hasValue() && self == oldSelf.value() || (!has(self.claims) || size(self.claims) == 0)
                      optionalOldSelf: true
                env:
                  type: array
                  maxItems: 256
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                        minLength: 1
                        maxLength: 4096
                        pattern: ^([ -<>-~]+)$
                        description: The variable's name.
                      value:
                        type: string
                        maxLength: 131072
                        description: Its value, in which $(NAME) stands for an earlier variable.
                      valueFrom:
                        type: object
                        properties:
                          configMapKeyRef:
                            type: object
                            required:
                              - name
                              - key
                            properties:
                              name:
                                type: string
                                minLength: 1
                                maxLength: 253
                                pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*)$
                                description: The name of the ConfigMap.
                              key:
                                type: string
                                minLength: 1
                                maxLength: 253
                                pattern: ^([.]?[\-\w][\-.\w]*)$
                                description: The key to read.
                              optional:
                                type: boolean
                                description: Start the container even if the ConfigMap or the key is missing.
                            description: A key of a ConfigMap in the same namespace.
                            x-kubernetes-map-type: atomic
                          secretKeyRef:
                            type: object
                            required:
                              - name
                              - key
                            properties:
                              name:
                                type: string
                                minLength: 1
                                maxLength: 253
                                pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*)$
                                description: The name of the Secret.
                              key:
                                type: string
                                minLength: 1
                                maxLength: 253
                                pattern: ^([.]?[\-\w][\-.\w]*)$
                                description: The key to read.
                              optional:
                                type: boolean
                                description: Start the container even if the Secret or the key is missing.
                            description: A key of a Secret in the same namespace.
                            x-kubernetes-map-type: atomic
                          fieldRef:
                            type: object
                            required:
                              - fieldPath
                            properties:
                              apiVersion:
                                type: string
                                maxLength: 4096
                                pattern: ^(v1|)$
                                description: The version of the Pod schema that the path is in; v1 if unset.
                              fieldPath:
                                type: string
                                minLength: 1
                                maxLength: 253
                                pattern: ^(metadata[.](name|namespace|uid|labels\['([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?'\]|annotations\['([A-Za-z0-9]([\-A-Za-z0-9]*[A-Za-z0-9])?([.][A-Za-z0-9]([\-A-Za-z0-9]*[A-Za-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?'\])|spec[.](nodeName|host|serviceAccountName)|status[.](host|pod)IPs?)$
                                description: The field, such as metadata.name or status.podIP.
                            description: A field of the pod.
                            x-kubernetes-map-type: atomic
                          resourceFieldRef:
                            type: object
                            required:
                              - resource
                            properties:
                              containerName:
                                type: string
                                maxLength: 4096
                                description: The container to read from. A volume must name one.
                              resource:
                                type: string
                                minLength: 1
                                maxLength: 63
                                pattern: ^((limits|requests)[.](cpu|memory|ephemeral-storage|hugepages-\w+))$
                                description: The amount, such as limits.memory or requests.cpu.
                              divisor:
                                maxLength: 64
                                pattern: ^([+\-]?)(\d+(?:\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+\-]?\d{1,3})?$
                                description: The unit to count it in; 1 if unset.
                                minimum: 0
                                maximum: 1
                                anyOf:
                                  - type: integer
                                  - type: string
                                x-kubernetes-int-or-string: true
                                allOf:
                                  - pattern: ^([01]|1[mkMGTPE]|1[KMGTPE]i)$
                            description: A request or limit of a container.
                            x-kubernetes-map-type: atomic
                            x-kubernetes-validations:
                              - message: the divisor must be 1m or 1 for cpu, and 1 or a unit such as 1Mi for the rest
                                rule: oldSelf.hasValue() && self == oldSelf.value() || (!has(self.divisor) || self.divisor in [0, 1] || self.divisor in ['0', '1'] || self.resource.endsWith('.cpu') == (self.divisor == '1m'))
                                optionalOldSelf: true
                          fileKeyRef:
                            type: object
                            required:
                              - volumeName
                              - path
                              - key
                            properties:
                              volumeName:
                                type: string
                                minLength: 1
                                maxLength: 63
                                pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?)$
                                description: The volume that holds the file.
                              path:
                                type: string
                                minLength: 1
                                maxLength: 4096
                                pattern: ^(([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)?(/([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)?)*)$
                                description: The file's path in the volume.
                              key:
                                type: string
                                minLength: 1
                                maxLength: 4096
                                pattern: ^([ -<>-~]+)$
                                description: The variable to read from the file.
                              optional:
                                type: boolean
                                description: Start the container even if the file or the key is missing.
                            description: A variable in a file. The cluster must have the EnvFiles feature on.
                            x-kubernetes-map-type: atomic
                        description: Where to read the value, in place of giving it. Set one source.
                        x-kubernetes-validations:
                          - message: needs exactly one of configMapKeyRef, secretKeyRef, fieldRef, resourceFieldRef, fileKeyRef
                            rule: oldSelf.hasValue() && self == oldSelf.value() || ([has(self.configMapKeyRef), has(self.secretKeyRef), has(self.fieldRef), has(self.resourceFieldRef), has(self.fileKeyRef)].exists_one(isSet, isSet))
                            optionalOldSelf: true
                    x-kubernetes-validations:
                      - message: cannot have both value and valueFrom
                        rule: oldSelf.hasValue() && self == oldSelf.value() || (!has(self.valueFrom) || !(has(self.value) && size(self.value) > 0))
                        optionalOldSelf: true
                      - message: fileKeyRef needs a volume, and a WebApp has none
                        rule: oldSelf.hasValue() && self == oldSelf.value() || (!has(self.valueFrom) || !has(self.valueFrom.fileKeyRef))
                        optionalOldSelf: true
                  description: Environment variables. They win over the DATABASE_ ones.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                database:
                  type: object
                  required:
                    - host
                    - name
                    - credentialsSecret
                  properties:
                    host:
                      type: string
                      minLength: 1
                      maxLength: 253
                      description: Given to the app as DATABASE_HOST. It cannot be changed.
                      x-kubernetes-validations:
                        - rule: self == oldSelf
                          message: is immutable
                    port:
                      type: integer
                      format: int64
                      minimum: 1
                      maximum: 65535
                      description: Given to the app as DATABASE_PORT.
                      default: 5432
                    name:
                      type: string
                      minLength: 1
                      maxLength: 253
                      description: Given to the app as DATABASE_NAME.
                    credentialsSecret:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([\-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([\-a-z0-9]*[a-z0-9])?)*$
                      description: A Secret whose key password is given to the app as DATABASE_PASSWORD. A new password rolls the pods.
                  description: The database that the app uses.
                autoScaling:
                  type: object
                  required:
                    - maxReplicas
                  properties:
                    minReplicas:
                      type: integer
                      format: int64
                      minimum: 1
                      maximum: 100
                      description: The fewest pods, and the number that a new app starts with.
                      default: 1
                    maxReplicas:
                      type: integer
                      format: int64
                      minimum: 1
                      maximum: 1000
                      description: The most pods.
                    targetCPUUtilization:
                      type: integer
                      format: int64
                      minimum: 1
                      maximum: 100
                      description: The share of its CPU request that a pod should use, in percent.
                      default: 80
                  description: Leaves the number of pods to a HorizontalPodAutoscaler.
                  x-kubernetes-validations:
                    - rule: self.minReplicas <= self.maxReplicas
                      message: must not be above maxReplicas
                      fieldPath: .minReplicas
                ingress:
                  type: object
                  required:
                    - host
                  properties:
                    host:
                      type: string
                      maxLength: 253
                      pattern: ^(\*\.)?[a-z0-9]([\-a-z0-9]{0,61}[a-z0-9])?(\.[a-z0-9]([\-a-z0-9]{0,61}[a-z0-9])?)*$
                      description: The host name to answer for.
                      x-kubernetes-validations:
                        - message: must be a name, and not an IP address
                          rule: oldSelf.hasValue() && self == oldSelf.value() || (!self.matches('^[0-9]+([.][0-9]+){3}$'))
                          optionalOldSelf: true
                    tls:
                      type: boolean
                      description: Whether to serve HTTPS, which needs tlsSecret.
                      default: false
                    tlsSecret:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([\-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([\-a-z0-9]*[a-z0-9])?)*$
                      description: A Secret with a TLS certificate for the host.
                  description: Routes outside HTTP traffic to the app.
                  x-kubernetes-validations:
                    - rule: "!self.tls || has(self.tlsSecret)"
                      message: is required when tls is true
                      fieldPath: .tlsSecret
                healthCheck:
                  type: object
                  properties:
                    type:
                      type: string
                      enum:
                        - HTTP
                        - TCP
                        - None
                      description: HTTP asks for the path, TCP opens the port, and None turns the probes off.
                      default: HTTP
                    path:
                      type: string
                      maxLength: 1024
                      pattern: ^/
                      description: The path that HTTP probes ask for.
                      default: /health
                  description: The liveness and readiness probes.
                  default:
                    type: HTTP
                    path: /health
                imagePullSecrets:
                  type: array
                  maxItems: 16
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                        minLength: 1
                        maxLength: 4096
                        description: The name of an object in the same namespace.
                    x-kubernetes-map-type: atomic
                  description: Secrets for pulling the images.
                nodeSelector:
                  type: object
                  additionalProperties:
                    type: string
                    maxLength: 63
                    pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                  description: Labels that a node must have to run the pods.
                  x-kubernetes-validations:
                    - message: each key must be a label's, such as example.com/team
                      rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(key, size(key) <= 244 && key.matches('^(([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$')))
                      optionalOldSelf: true
                  maxProperties: 256
                tolerations:
                  type: array
                  maxItems: 64
                  items:
                    type: object
                    properties:
                      key:
                        type: string
                        maxLength: 253
                        pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                        description: The taint's key; any key if unset.
                      operator:
                        type: string
                        enum:
                          - Equal
                          - Exists
                        description: Whether the value must match; Equal if unset.
                      value:
                        type: string
                        maxLength: 63
                        pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                        description: The taint's value.
                      effect:
                        type: string
                        enum:
                          - NoSchedule
                          - PreferNoSchedule
                          - NoExecute
                        description: The taint's effect; any if unset.
                      tolerationSeconds:
                        type: integer
                        format: int64
                        description: How long the pod stays after a NoExecute taint appears; for ever if unset.
                  description: Node taints that the pods put up with.
                  x-kubernetes-validations:
                    - message: "[*]: the operator Exists takes no value, and Equal needs a key"
                      rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, has(each1.operator) && each1.operator == 'Exists' ? !(has(each1.value) && size(each1.value) > 0) : (has(each1.key) && size(each1.key) > 0)))"
                      optionalOldSelf: true
                    - message: "[*]: tolerationSeconds needs the effect NoExecute"
                      rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.tolerationSeconds) || has(each1.effect) && each1.effect == 'NoExecute'))
                      optionalOldSelf: true
                affinity:
                  type: object
                  properties:
                    nodeAffinity:
                      type: object
                      properties:
                        requiredDuringSchedulingIgnoredDuringExecution:
                          type: object
                          required:
                            - nodeSelectorTerms
                          properties:
                            nodeSelectorTerms:
                              type: array
                              minItems: 1
                              maxItems: 256
                              items:
                                type: object
                                properties:
                                  matchExpressions:
                                    type: array
                                    maxItems: 64
                                    items:
                                      type: object
                                      required:
                                        - key
                                        - operator
                                      properties:
                                        key:
                                          type: string
                                          minLength: 1
                                          maxLength: 253
                                          pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                          description: The label or field.
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                            - Gt
                                            - Lt
                                          description: How it is tested.
                                        values:
                                          type: array
                                          maxItems: 1024
                                          items:
                                            type: string
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                          description: The values for In and NotIn, or one integer for Gt and Lt.
                                    description: Tests of the node's labels, which must all pass.
                                  matchFields:
                                    type: array
                                    maxItems: 256
                                    items:
                                      type: object
                                      required:
                                        - key
                                        - operator
                                        - values
                                      properties:
                                        key:
                                          type: string
                                          minLength: 1
                                          maxLength: 4096
                                          pattern: ^(metadata[.]name)$
                                          description: The label or field.
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                            - Gt
                                            - Lt
                                          description: How it is tested.
                                          pattern: ^(In|NotIn)$
                                        values:
                                          type: array
                                          minItems: 1
                                          maxItems: 1
                                          items:
                                            type: string
                                            maxLength: 253
                                            pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*)$
                                          description: The values for In and NotIn, or one integer for Gt and Lt.
                                    description: Tests of the node's fields, which must all pass.
                                x-kubernetes-map-type: atomic
                              description: A node must match one of these.
                              x-kubernetes-validations:
                                - message: "[*].matchExpressions[*]: In and NotIn need values, Gt and Lt need one, and Exists and DoesNotExist take none"
                                  rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.matchExpressions) || (each1.matchExpressions.all(each2, each2.operator in ['Gt', 'Lt'] ? has(each2.values) && size(each2.values) == 1 : (has(each2.values) && size(each2.values) > 0) == (each2.operator in ['In', 'NotIn'])))))"
                                  optionalOldSelf: true
                          description: The pod is placed only on such nodes.
                          x-kubernetes-map-type: atomic
                        preferredDuringSchedulingIgnoredDuringExecution:
                          type: array
                          maxItems: 256
                          items:
                            type: object
                            required:
                              - weight
                              - preference
                            properties:
                              weight:
                                type: integer
                                format: int32
                                minimum: 1
                                maximum: 100
                                description: How much this preference counts, from 1 to 100.
                              preference:
                                type: object
                                properties:
                                  matchExpressions:
                                    type: array
                                    maxItems: 64
                                    items:
                                      type: object
                                      required:
                                        - key
                                        - operator
                                      properties:
                                        key:
                                          type: string
                                          minLength: 1
                                          maxLength: 253
                                          pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                          description: The label or field.
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                            - Gt
                                            - Lt
                                          description: How it is tested.
                                        values:
                                          type: array
                                          maxItems: 1024
                                          items:
                                            type: string
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                          description: The values for In and NotIn, or one integer for Gt and Lt.
                                    description: Tests of the node's labels, which must all pass.
                                  matchFields:
                                    type: array
                                    maxItems: 256
                                    items:
                                      type: object
                                      required:
                                        - key
                                        - operator
                                        - values
                                      properties:
                                        key:
                                          type: string
                                          minLength: 1
                                          maxLength: 4096
                                          pattern: ^(metadata[.]name)$
                                          description: The label or field.
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                            - Gt
                                            - Lt
                                          description: How it is tested.
                                          pattern: ^(In|NotIn)$
                                        values:
                                          type: array
                                          minItems: 1
                                          maxItems: 1
                                          items:
                                            type: string
                                            maxLength: 253
                                            pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*)$
                                          description: The values for In and NotIn, or one integer for Gt and Lt.
                                    description: Tests of the node's fields, which must all pass.
                                description: The nodes that get the weight.
                                x-kubernetes-map-type: atomic
                          description: Nodes with a greater total weight are preferred.
                          x-kubernetes-validations:
                            - message: "[*].preference.matchExpressions[*]: In and NotIn need values, Gt and Lt need one, and Exists and DoesNotExist take none"
                              rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.preference) || (!has(each1.preference.matchExpressions) || (each1.preference.matchExpressions.all(each2, each2.operator in ['Gt', 'Lt'] ? has(each2.values) && size(each2.values) == 1 : (has(each2.values) && size(each2.values) > 0) == (each2.operator in ['In', 'NotIn']))))))"
                              optionalOldSelf: true
                      description: The nodes to run on.
                    podAffinity:
                      type: object
                      properties:
                        requiredDuringSchedulingIgnoredDuringExecution:
                          type: array
                          maxItems: 64
                          items:
                            type: object
                            required:
                              - topologyKey
                            properties:
                              topologyKey:
                                type: string
                                minLength: 1
                                maxLength: 253
                                pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                description: Pods are near each other when their nodes have the same value for this label.
                              labelSelector:
                                type: object
                                properties:
                                  matchLabels:
                                    type: object
                                    additionalProperties:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                    description: Labels that must all have these values.
                                    maxProperties: 64
                                  matchExpressions:
                                    type: array
                                    maxItems: 64
                                    items:
                                      type: object
                                      required:
                                        - key
                                        - operator
                                      properties:
                                        key:
                                          type: string
                                          minLength: 1
                                          maxLength: 253
                                          pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                          description: The label's key.
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                          description: How the label is tested.
                                        values:
                                          type: array
                                          maxItems: 1024
                                          items:
                                            type: string
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                          description: The values for In and NotIn.
                                    description: Tests that must all pass.
                                description: The other pods.
                                x-kubernetes-map-type: atomic
                              namespaces:
                                type: array
                                maxItems: 256
                                items:
                                  type: string
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?)$
                                description: Their namespaces; the pod's own if this and namespaceSelector are unset.
                              namespaceSelector:
                                type: object
                                properties:
                                  matchLabels:
                                    type: object
                                    additionalProperties:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                    description: Labels that must all have these values.
                                    maxProperties: 64
                                  matchExpressions:
                                    type: array
                                    maxItems: 64
                                    items:
                                      type: object
                                      required:
                                        - key
                                        - operator
                                      properties:
                                        key:
                                          type: string
                                          minLength: 1
                                          maxLength: 253
                                          pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                          description: The label's key.
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                          description: How the label is tested.
                                        values:
                                          type: array
                                          maxItems: 1024
                                          items:
                                            type: string
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                          description: The values for In and NotIn.
                                    description: Tests that must all pass.
                                description: More namespaces, by label.
                                x-kubernetes-map-type: atomic
                              matchLabelKeys:
                                type: array
                                maxItems: 16
                                items:
                                  type: string
                                  maxLength: 253
                                  pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                description: Labels for which the other pods must have this pod's value.
                              mismatchLabelKeys:
                                type: array
                                maxItems: 16
                                items:
                                  type: string
                                  maxLength: 253
                                  pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                description: Labels for which the other pods must not have this pod's value.
                          description: All must hold where the pod is placed.
                          x-kubernetes-validations:
                            - message: "[*]: matchLabelKeys needs a labelSelector, and must repeat neither its keys nor its own"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !(has(each1.matchLabelKeys) && size(each1.matchLabelKeys) > 0) || has(each1.labelSelector) && each1.matchLabelKeys.all(key, each1.matchLabelKeys.exists_one(other, other == key) && !(has(each1.labelSelector.matchLabels) && key in each1.labelSelector.matchLabels)) && !(has(each1.labelSelector.matchExpressions) && each1.labelSelector.matchExpressions.exists(test, test.key in each1.matchLabelKeys))))
                              optionalOldSelf: true
                            - message: "[*]: mismatchLabelKeys needs a labelSelector, and must have no key of matchLabelKeys"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !(has(each1.mismatchLabelKeys) && size(each1.mismatchLabelKeys) > 0) || has(each1.labelSelector) && !(has(each1.matchLabelKeys) && each1.matchLabelKeys.exists(key, key in each1.mismatchLabelKeys))))
                              optionalOldSelf: true
                            - message: "[*].labelSelector.matchLabels: each key must be a label's, such as example.com/team"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.labelSelector) || (!has(each1.labelSelector.matchLabels) || (each1.labelSelector.matchLabels.all(key, size(key) <= 244 && key.matches('^(([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))))))
                              optionalOldSelf: true
                            - message: "[*].labelSelector.matchExpressions[*]: In and NotIn need values, Gt and Lt need one, and Exists and DoesNotExist take none"
                              rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.labelSelector) || (!has(each1.labelSelector.matchExpressions) || (each1.labelSelector.matchExpressions.all(each2, each2.operator in ['Gt', 'Lt'] ? has(each2.values) && size(each2.values) == 1 : (has(each2.values) && size(each2.values) > 0) == (each2.operator in ['In', 'NotIn']))))))"
                              optionalOldSelf: true
                            - message: "[*].namespaceSelector.matchLabels: each key must be a label's, such as example.com/team"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.namespaceSelector) || (!has(each1.namespaceSelector.matchLabels) || (each1.namespaceSelector.matchLabels.all(key, size(key) <= 244 && key.matches('^(([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))))))
                              optionalOldSelf: true
                            - message: "[*].namespaceSelector.matchExpressions[*]: In and NotIn need values, Gt and Lt need one, and Exists and DoesNotExist take none"
                              rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.namespaceSelector) || (!has(each1.namespaceSelector.matchExpressions) || (each1.namespaceSelector.matchExpressions.all(each2, each2.operator in ['Gt', 'Lt'] ? has(each2.values) && size(each2.values) == 1 : (has(each2.values) && size(each2.values) > 0) == (each2.operator in ['In', 'NotIn']))))))"
                              optionalOldSelf: true
                        preferredDuringSchedulingIgnoredDuringExecution:
                          type: array
                          maxItems: 64
                          items:
                            type: object
                            required:
                              - weight
                              - podAffinityTerm
                            properties:
                              weight:
                                type: integer
                                format: int32
                                minimum: 1
                                maximum: 100
                                description: How much this preference counts, from 1 to 100.
                              podAffinityTerm:
                                type: object
                                required:
                                  - topologyKey
                                properties:
                                  topologyKey:
                                    type: string
                                    minLength: 1
                                    maxLength: 253
                                    pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                    description: Pods are near each other when their nodes have the same value for this label.
                                  labelSelector:
                                    type: object
                                    properties:
                                      matchLabels:
                                        type: object
                                        additionalProperties:
                                          type: string
                                          maxLength: 63
                                          pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                        description: Labels that must all have these values.
                                        maxProperties: 64
                                      matchExpressions:
                                        type: array
                                        maxItems: 64
                                        items:
                                          type: object
                                          required:
                                            - key
                                            - operator
                                          properties:
                                            key:
                                              type: string
                                              minLength: 1
                                              maxLength: 253
                                              pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                              description: The label's key.
                                            operator:
                                              type: string
                                              enum:
                                                - In
                                                - NotIn
                                                - Exists
                                                - DoesNotExist
                                              description: How the label is tested.
                                            values:
                                              type: array
                                              maxItems: 1024
                                              items:
                                                type: string
                                                maxLength: 63
                                                pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                              description: The values for In and NotIn.
                                        description: Tests that must all pass.
                                    description: The other pods.
                                    x-kubernetes-map-type: atomic
                                  namespaces:
                                    type: array
                                    maxItems: 256
                                    items:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?)$
                                    description: Their namespaces; the pod's own if this and namespaceSelector are unset.
                                  namespaceSelector:
                                    type: object
                                    properties:
                                      matchLabels:
                                        type: object
                                        additionalProperties:
                                          type: string
                                          maxLength: 63
                                          pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                        description: Labels that must all have these values.
                                        maxProperties: 64
                                      matchExpressions:
                                        type: array
                                        maxItems: 64
                                        items:
                                          type: object
                                          required:
                                            - key
                                            - operator
                                          properties:
                                            key:
                                              type: string
                                              minLength: 1
                                              maxLength: 253
                                              pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                              description: The label's key.
                                            operator:
                                              type: string
                                              enum:
                                                - In
                                                - NotIn
                                                - Exists
                                                - DoesNotExist
                                              description: How the label is tested.
                                            values:
                                              type: array
                                              maxItems: 1024
                                              items:
                                                type: string
                                                maxLength: 63
                                                pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                              description: The values for In and NotIn.
                                        description: Tests that must all pass.
                                    description: More namespaces, by label.
                                    x-kubernetes-map-type: atomic
                                  matchLabelKeys:
                                    type: array
                                    maxItems: 16
                                    items:
                                      type: string
                                      maxLength: 253
                                      pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                    description: Labels for which the other pods must have this pod's value.
                                  mismatchLabelKeys:
                                    type: array
                                    maxItems: 16
                                    items:
                                      type: string
                                      maxLength: 253
                                      pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                    description: Labels for which the other pods must not have this pod's value.
                                description: What earns the weight.
                          description: Nodes with a greater total weight are preferred.
                          x-kubernetes-validations:
                            - message: "[*].podAffinityTerm: matchLabelKeys needs a labelSelector, and must repeat neither its keys nor its own"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podAffinityTerm) || (!(has(each1.podAffinityTerm.matchLabelKeys) && size(each1.podAffinityTerm.matchLabelKeys) > 0) || has(each1.podAffinityTerm.labelSelector) && each1.podAffinityTerm.matchLabelKeys.all(key, each1.podAffinityTerm.matchLabelKeys.exists_one(other, other == key) && !(has(each1.podAffinityTerm.labelSelector.matchLabels) && key in each1.podAffinityTerm.labelSelector.matchLabels)) && !(has(each1.podAffinityTerm.labelSelector.matchExpressions) && each1.podAffinityTerm.labelSelector.matchExpressions.exists(test, test.key in each1.podAffinityTerm.matchLabelKeys)))))
                              optionalOldSelf: true
                            - message: "[*].podAffinityTerm: mismatchLabelKeys needs a labelSelector, and must have no key of matchLabelKeys"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podAffinityTerm) || (!(has(each1.podAffinityTerm.mismatchLabelKeys) && size(each1.podAffinityTerm.mismatchLabelKeys) > 0) || has(each1.podAffinityTerm.labelSelector) && !(has(each1.podAffinityTerm.matchLabelKeys) && each1.podAffinityTerm.matchLabelKeys.exists(key, key in each1.podAffinityTerm.mismatchLabelKeys)))))
                              optionalOldSelf: true
                            - message: "[*].podAffinityTerm.labelSelector.matchLabels: each key must be a label's, such as example.com/team"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podAffinityTerm) || (!has(each1.podAffinityTerm.labelSelector) || (!has(each1.podAffinityTerm.labelSelector.matchLabels) || (each1.podAffinityTerm.labelSelector.matchLabels.all(key, size(key) <= 244 && key.matches('^(([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$')))))))
                              optionalOldSelf: true
                            - message: "[*].podAffinityTerm.labelSelector.matchExpressions[*]: In and NotIn need values, Gt and Lt need one, and Exists and DoesNotExist take none"
                              rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podAffinityTerm) || (!has(each1.podAffinityTerm.labelSelector) || (!has(each1.podAffinityTerm.labelSelector.matchExpressions) || (each1.podAffinityTerm.labelSelector.matchExpressions.all(each2, each2.operator in ['Gt', 'Lt'] ? has(each2.values) && size(each2.values) == 1 : (has(each2.values) && size(each2.values) > 0) == (each2.operator in ['In', 'NotIn'])))))))"
                              optionalOldSelf: true
                            - message: "[*].podAffinityTerm.namespaceSelector.matchLabels: each key must be a label's, such as example.com/team"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podAffinityTerm) || (!has(each1.podAffinityTerm.namespaceSelector) || (!has(each1.podAffinityTerm.namespaceSelector.matchLabels) || (each1.podAffinityTerm.namespaceSelector.matchLabels.all(key, size(key) <= 244 && key.matches('^(([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$')))))))
                              optionalOldSelf: true
                            - message: "[*].podAffinityTerm.namespaceSelector.matchExpressions[*]: In and NotIn need values, Gt and Lt need one, and Exists and DoesNotExist take none"
                              rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podAffinityTerm) || (!has(each1.podAffinityTerm.namespaceSelector) || (!has(each1.podAffinityTerm.namespaceSelector.matchExpressions) || (each1.podAffinityTerm.namespaceSelector.matchExpressions.all(each2, each2.operator in ['Gt', 'Lt'] ? has(each2.values) && size(each2.values) == 1 : (has(each2.values) && size(each2.values) > 0) == (each2.operator in ['In', 'NotIn'])))))))"
                              optionalOldSelf: true
                      description: The pods to run near.
                    podAntiAffinity:
                      type: object
                      properties:
                        requiredDuringSchedulingIgnoredDuringExecution:
                          type: array
                          maxItems: 64
                          items:
                            type: object
                            required:
                              - topologyKey
                            properties:
                              topologyKey:
                                type: string
                                minLength: 1
                                maxLength: 253
                                pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                description: Pods are near each other when their nodes have the same value for this label.
                              labelSelector:
                                type: object
                                properties:
                                  matchLabels:
                                    type: object
                                    additionalProperties:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                    description: Labels that must all have these values.
                                    maxProperties: 64
                                  matchExpressions:
                                    type: array
                                    maxItems: 64
                                    items:
                                      type: object
                                      required:
                                        - key
                                        - operator
                                      properties:
                                        key:
                                          type: string
                                          minLength: 1
                                          maxLength: 253
                                          pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                          description: The label's key.
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                          description: How the label is tested.
                                        values:
                                          type: array
                                          maxItems: 1024
                                          items:
                                            type: string
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                          description: The values for In and NotIn.
                                    description: Tests that must all pass.
                                description: The other pods.
                                x-kubernetes-map-type: atomic
                              namespaces:
                                type: array
                                maxItems: 256
                                items:
                                  type: string
                                  maxLength: 63
                                  pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?)$
                                description: Their namespaces; the pod's own if this and namespaceSelector are unset.
                              namespaceSelector:
                                type: object
                                properties:
                                  matchLabels:
                                    type: object
                                    additionalProperties:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                    description: Labels that must all have these values.
                                    maxProperties: 64
                                  matchExpressions:
                                    type: array
                                    maxItems: 64
                                    items:
                                      type: object
                                      required:
                                        - key
                                        - operator
                                      properties:
                                        key:
                                          type: string
                                          minLength: 1
                                          maxLength: 253
                                          pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                          description: The label's key.
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                          description: How the label is tested.
                                        values:
                                          type: array
                                          maxItems: 1024
                                          items:
                                            type: string
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                          description: The values for In and NotIn.
                                    description: Tests that must all pass.
                                description: More namespaces, by label.
                                x-kubernetes-map-type: atomic
                              matchLabelKeys:
                                type: array
                                maxItems: 16
                                items:
                                  type: string
                                  maxLength: 253
                                  pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                description: Labels for which the other pods must have this pod's value.
                              mismatchLabelKeys:
                                type: array
                                maxItems: 16
                                items:
                                  type: string
                                  maxLength: 253
                                  pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                description: Labels for which the other pods must not have this pod's value.
                          description: All must hold where the pod is placed.
                          x-kubernetes-validations:
                            - message: "[*]: matchLabelKeys needs a labelSelector, and must repeat neither its keys nor its own"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !(has(each1.matchLabelKeys) && size(each1.matchLabelKeys) > 0) || has(each1.labelSelector) && each1.matchLabelKeys.all(key, each1.matchLabelKeys.exists_one(other, other == key) && !(has(each1.labelSelector.matchLabels) && key in each1.labelSelector.matchLabels)) && !(has(each1.labelSelector.matchExpressions) && each1.labelSelector.matchExpressions.exists(test, test.key in each1.matchLabelKeys))))
                              optionalOldSelf: true
                            - message: "[*]: mismatchLabelKeys needs a labelSelector, and must have no key of matchLabelKeys"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !(has(each1.mismatchLabelKeys) && size(each1.mismatchLabelKeys) > 0) || has(each1.labelSelector) && !(has(each1.matchLabelKeys) && each1.matchLabelKeys.exists(key, key in each1.mismatchLabelKeys))))
                              optionalOldSelf: true
                            - message: "[*].labelSelector.matchLabels: each key must be a label's, such as example.com/team"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.labelSelector) || (!has(each1.labelSelector.matchLabels) || (each1.labelSelector.matchLabels.all(key, size(key) <= 244 && key.matches('^(([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))))))
                              optionalOldSelf: true
                            - message: "[*].labelSelector.matchExpressions[*]: In and NotIn need values, Gt and Lt need one, and Exists and DoesNotExist take none"
                              rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.labelSelector) || (!has(each1.labelSelector.matchExpressions) || (each1.labelSelector.matchExpressions.all(each2, each2.operator in ['Gt', 'Lt'] ? has(each2.values) && size(each2.values) == 1 : (has(each2.values) && size(each2.values) > 0) == (each2.operator in ['In', 'NotIn']))))))"
                              optionalOldSelf: true
                            - message: "[*].namespaceSelector.matchLabels: each key must be a label's, such as example.com/team"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.namespaceSelector) || (!has(each1.namespaceSelector.matchLabels) || (each1.namespaceSelector.matchLabels.all(key, size(key) <= 244 && key.matches('^(([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$'))))))
                              optionalOldSelf: true
                            - message: "[*].namespaceSelector.matchExpressions[*]: In and NotIn need values, Gt and Lt need one, and Exists and DoesNotExist take none"
                              rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.namespaceSelector) || (!has(each1.namespaceSelector.matchExpressions) || (each1.namespaceSelector.matchExpressions.all(each2, each2.operator in ['Gt', 'Lt'] ? has(each2.values) && size(each2.values) == 1 : (has(each2.values) && size(each2.values) > 0) == (each2.operator in ['In', 'NotIn']))))))"
                              optionalOldSelf: true
                        preferredDuringSchedulingIgnoredDuringExecution:
                          type: array
                          maxItems: 64
                          items:
                            type: object
                            required:
                              - weight
                              - podAffinityTerm
                            properties:
                              weight:
                                type: integer
                                format: int32
                                minimum: 1
                                maximum: 100
                                description: How much this preference counts, from 1 to 100.
                              podAffinityTerm:
                                type: object
                                required:
                                  - topologyKey
                                properties:
                                  topologyKey:
                                    type: string
                                    minLength: 1
                                    maxLength: 253
                                    pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                    description: Pods are near each other when their nodes have the same value for this label.
                                  labelSelector:
                                    type: object
                                    properties:
                                      matchLabels:
                                        type: object
                                        additionalProperties:
                                          type: string
                                          maxLength: 63
                                          pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                        description: Labels that must all have these values.
                                        maxProperties: 64
                                      matchExpressions:
                                        type: array
                                        maxItems: 64
                                        items:
                                          type: object
                                          required:
                                            - key
                                            - operator
                                          properties:
                                            key:
                                              type: string
                                              minLength: 1
                                              maxLength: 253
                                              pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                              description: The label's key.
                                            operator:
                                              type: string
                                              enum:
                                                - In
                                                - NotIn
                                                - Exists
                                                - DoesNotExist
                                              description: How the label is tested.
                                            values:
                                              type: array
                                              maxItems: 1024
                                              items:
                                                type: string
                                                maxLength: 63
                                                pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                              description: The values for In and NotIn.
                                        description: Tests that must all pass.
                                    description: The other pods.
                                    x-kubernetes-map-type: atomic
                                  namespaces:
                                    type: array
                                    maxItems: 256
                                    items:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?)$
                                    description: Their namespaces; the pod's own if this and namespaceSelector are unset.
                                  namespaceSelector:
                                    type: object
                                    properties:
                                      matchLabels:
                                        type: object
                                        additionalProperties:
                                          type: string
                                          maxLength: 63
                                          pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                        description: Labels that must all have these values.
                                        maxProperties: 64
                                      matchExpressions:
                                        type: array
                                        maxItems: 64
                                        items:
                                          type: object
                                          required:
                                            - key
                                            - operator
                                          properties:
                                            key:
                                              type: string
                                              minLength: 1
                                              maxLength: 253
                                              pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                              description: The label's key.
                                            operator:
                                              type: string
                                              enum:
                                                - In
                                                - NotIn
                                                - Exists
                                                - DoesNotExist
                                              description: How the label is tested.
                                            values:
                                              type: array
                                              maxItems: 1024
                                              items:
                                                type: string
                                                maxLength: 63
                                                pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                              description: The values for In and NotIn.
                                        description: Tests that must all pass.
                                    description: More namespaces, by label.
                                    x-kubernetes-map-type: atomic
                                  matchLabelKeys:
                                    type: array
                                    maxItems: 16
                                    items:
                                      type: string
                                      maxLength: 253
                                      pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                    description: Labels for which the other pods must have this pod's value.
                                  mismatchLabelKeys:
                                    type: array
                                    maxItems: 16
                                    items:
                                      type: string
                                      maxLength: 253
                                      pattern: ^(([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$
                                    description: Labels for which the other pods must not have this pod's value.
                                description: What earns the weight.
                          description: Nodes with a greater total weight are preferred.
                          x-kubernetes-validations:
                            - message: "[*].podAffinityTerm: matchLabelKeys needs a labelSelector, and must repeat neither its keys nor its own"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podAffinityTerm) || (!(has(each1.podAffinityTerm.matchLabelKeys) && size(each1.podAffinityTerm.matchLabelKeys) > 0) || has(each1.podAffinityTerm.labelSelector) && each1.podAffinityTerm.matchLabelKeys.all(key, each1.podAffinityTerm.matchLabelKeys.exists_one(other, other == key) && !(has(each1.podAffinityTerm.labelSelector.matchLabels) && key in each1.podAffinityTerm.labelSelector.matchLabels)) && !(has(each1.podAffinityTerm.labelSelector.matchExpressions) && each1.podAffinityTerm.labelSelector.matchExpressions.exists(test, test.key in each1.podAffinityTerm.matchLabelKeys)))))
                              optionalOldSelf: true
                            - message: "[*].podAffinityTerm: mismatchLabelKeys needs a labelSelector, and must have no key of matchLabelKeys"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podAffinityTerm) || (!(has(each1.podAffinityTerm.mismatchLabelKeys) && size(each1.podAffinityTerm.mismatchLabelKeys) > 0) || has(each1.podAffinityTerm.labelSelector) && !(has(each1.podAffinityTerm.matchLabelKeys) && each1.podAffinityTerm.matchLabelKeys.exists(key, key in each1.podAffinityTerm.mismatchLabelKeys)))))
                              optionalOldSelf: true
                            - message: "[*].podAffinityTerm.labelSelector.matchLabels: each key must be a label's, such as example.com/team"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podAffinityTerm) || (!has(each1.podAffinityTerm.labelSelector) || (!has(each1.podAffinityTerm.labelSelector.matchLabels) || (each1.podAffinityTerm.labelSelector.matchLabels.all(key, size(key) <= 244 && key.matches('^(([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$')))))))
                              optionalOldSelf: true
                            - message: "[*].podAffinityTerm.labelSelector.matchExpressions[*]: In and NotIn need values, Gt and Lt need one, and Exists and DoesNotExist take none"
                              rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podAffinityTerm) || (!has(each1.podAffinityTerm.labelSelector) || (!has(each1.podAffinityTerm.labelSelector.matchExpressions) || (each1.podAffinityTerm.labelSelector.matchExpressions.all(each2, each2.operator in ['Gt', 'Lt'] ? has(each2.values) && size(each2.values) == 1 : (has(each2.values) && size(each2.values) > 0) == (each2.operator in ['In', 'NotIn'])))))))"
                              optionalOldSelf: true
                            - message: "[*].podAffinityTerm.namespaceSelector.matchLabels: each key must be a label's, such as example.com/team"
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podAffinityTerm) || (!has(each1.podAffinityTerm.namespaceSelector) || (!has(each1.podAffinityTerm.namespaceSelector.matchLabels) || (each1.podAffinityTerm.namespaceSelector.matchLabels.all(key, size(key) <= 244 && key.matches('^(([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$')))))))
                              optionalOldSelf: true
                            - message: "[*].podAffinityTerm.namespaceSelector.matchExpressions[*]: In and NotIn need values, Gt and Lt need one, and Exists and DoesNotExist take none"
                              rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podAffinityTerm) || (!has(each1.podAffinityTerm.namespaceSelector) || (!has(each1.podAffinityTerm.namespaceSelector.matchExpressions) || (each1.podAffinityTerm.namespaceSelector.matchExpressions.all(each2, each2.operator in ['Gt', 'Lt'] ? has(each2.values) && size(each2.values) == 1 : (has(each2.values) && size(each2.values) > 0) == (each2.operator in ['In', 'NotIn'])))))))"
                              optionalOldSelf: true
                      description: The pods to keep away from.
                  description: Which nodes and pods to run near, or away from.
                securityContext:
                  type: object
                  properties:
                    runAsUser:
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 2147483647
                      description: The user id to run as; the image's if unset.
                    runAsGroup:
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 2147483647
                      description: The group id to run as.
                    runAsNonRoot:
                      type: boolean
                      description: Refuses to start a container that would run as root.
                    seccompProfile:
                      type: object
                      required:
                        - type
                      properties:
                        type:
                          type: string
                          enum:
                            - RuntimeDefault
                            - Localhost
                            - Unconfined
                          description: The runtime's profile, one on the node, or none.
                        localhostProfile:
                          type: string
                          maxLength: 4096
                          pattern: ^(([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)(/([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)?)*|)$
                          description: Which profile on the node, when the type is Localhost.
                      description: Limits the system calls that processes may make.
                      x-kubernetes-validations:
                        - message: the type Localhost needs a localhostProfile, and no other type takes one
                          rule: oldSelf.hasValue() && self == oldSelf.value() || (has(self.localhostProfile) == (self.type == 'Localhost'))
                          optionalOldSelf: true
                    appArmorProfile:
                      type: object
                      required:
                        - type
                      properties:
                        type:
                          type: string
                          enum:
                            - RuntimeDefault
                            - Localhost
                            - Unconfined
                          description: The runtime's profile, one on the node, or none.
                        localhostProfile:
                          type: string
                          maxLength: 1000
                          pattern: ^([!-~]([^\n\r\x{2028}\x{2029}]*[!-~])?)$
                          description: Which profile on the node, when the type is Localhost.
                      description: The AppArmor profile to run under.
                      x-kubernetes-validations:
                        - message: the type Localhost needs a localhostProfile, and no other type takes one
                          rule: oldSelf.hasValue() && self == oldSelf.value() || (has(self.localhostProfile) == (self.type == 'Localhost'))
                          optionalOldSelf: true
                    seLinuxOptions:
                      type: object
                      properties:
                        user:
                          type: string
                          maxLength: 4096
                          description: The label's user.
                        role:
                          type: string
                          maxLength: 4096
                          description: The label's role.
                        type:
                          type: string
                          maxLength: 4096
                          description: The label's type.
                        level:
                          type: string
                          maxLength: 4096
                          description: The label's level.
                      description: The SELinux label to run with.
                    windowsOptions:
                      type: object
                      properties:
                        gmsaCredentialSpec:
                          type: string
                          minLength: 1
                          maxLength: 16384
                          description: The contents of a GMSA credential spec.
                        gmsaCredentialSpecName:
                          type: string
                          maxLength: 253
                          pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*)$
                          description: The name of a GMSA credential spec.
                        hostProcess:
                          type: boolean
                          description: Runs the container as a process of the host.
                          x-kubernetes-validations:
                            - message: cannot be true, because the pod is not on the host's network
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (!self)
                              optionalOldSelf: true
                        runAsUserName:
                          type: string
                          maxLength: 104
                          pattern: ^((([^\x{0}-\x{1f}\x{7f}\\/:*?"<>|.][^\x{0}-\x{1f}\x{7f}\\/:*?"<>|]{0,14}|[a-zA-Z0-9]([\-a-zA-Z0-9]{0,61}[a-zA-Z0-9])?([.][a-zA-Z0-9]([\-a-zA-Z0-9]{0,61}[a-zA-Z0-9])?)*)\\)?[. ]*[^\x{0}-\x{1f}\x{7f}\\/:*?"<>|;=,+@\[\]. ][^\x{0}-\x{1f}\x{7f}\\/:*?"<>|;=,+@\[\]]*)$
                          description: The Windows user to run as.
                          x-kubernetes-validations:
                            - message: must be at most 104 bytes
                              rule: oldSelf.hasValue() && self == oldSelf.value() || (size(bytes(self)) <= 104)
                              optionalOldSelf: true
                      description: Settings for Windows nodes.
                    allowPrivilegeEscalation:
                      type: boolean
                      description: Whether a process may gain more privileges than its parent.
                    privileged:
                      type: boolean
                      description: Gives the container nearly all the powers of root on the node.
                    readOnlyRootFilesystem:
                      type: boolean
                      description: Makes the image's own files read-only.
                    procMount:
                      type: string
                      enum:
                        - Default
                        - Unmasked
                      description: Whether sensitive parts of /proc are hidden.
                    capabilities:
                      type: object
                      properties:
                        add:
                          type: array
                          maxItems: 256
                          items:
                            type: string
                            maxLength: 4096
                          description: Capabilities to grant.
                        drop:
                          type: array
                          maxItems: 256
                          items:
                            type: string
                            maxLength: 4096
                          description: Capabilities to take away, or ALL.
                      description: Changes to the container runtime's set of Linux capabilities.
                  description: The container's user and privileges.
                  x-kubernetes-validations:
                    - message: allowPrivilegeEscalation cannot be false with privileged or CAP_SYS_ADMIN
                      rule: oldSelf.hasValue() && self == oldSelf.value() || (!has(self.allowPrivilegeEscalation) || self.allowPrivilegeEscalation || !((has(self.privileged) && self.privileged) || has(self.capabilities) && has(self.capabilities.add) && 'CAP_SYS_ADMIN' in self.capabilities.add))
                      optionalOldSelf: true
                    - message: procMount cannot be Unmasked, because the pod has no user namespace
                      rule: oldSelf.hasValue() && self == oldSelf.value() || (!has(self.procMount) || self.procMount == 'Default')
                      optionalOldSelf: true
                progressDeadlineSeconds:
                  type: integer
                  format: int64
                  minimum: 1
                  maximum: 86400
                  description: How long a rollout may make no progress before the phase is Failed.
                  default: 600
              description: What is asked for.
              x-kubernetes-validations:
                - message: must be at most 262144 characters long in all
                  rule: oldSelf.hasValue() && self == oldSelf.value() || ([size('%s'.format([dyn(self)]))].all(now, now <= 262144 || oldSelf.hasValue() && [size('%s'.format([dyn(oldSelf.value())]))].all(was, was > 262144 && now <= was + 4096)))
                  optionalOldSelf: true
            status:
              type: object
              properties:
                phase:
                  type: string
                  enum:
                    - Pending
                    - Running
                    - Updating
                    - Failed
                    - Paused
                  description: The state in one word.
                availableReplicas:
                  type: integer
                  format: int64
                  description: How many pods can take traffic.
                serviceURL:
                  type: string
                  description: Where the app answers inside its cluster.
                lastDeployed:
                  type: string
                  format: date-time
                  pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
                  allOf:
                    - minItems: 1
                      maxItems: 0
                  description: When the last rollout completed.
                deployedRevision:
                  type: string
                  description: Identifies the pods of the last rollout. Absent during the next.
                cluster:
                  type: string
                  description: The cluster that the children are in. Absent for the operator's own.
                conditions:
                  type: array
                  items:
                    type: object
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - lastTransitionTime
                    properties:
                      type:
                        type: string
                        maxLength: 316
                        description: What the condition is about, such as Ready.
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        description: Whether it holds.
                      reason:
                        type: string
                        minLength: 1
                        maxLength: 1024
                        description: Why, as one CamelCase word for programs.
                      message:
                        type: string
                        maxLength: 32768
                        description: Why, for people.
                      lastTransitionTime:
                        type: string
                        format: date-time
                        description: When the status last changed.
                      observedGeneration:
                        type: integer
                        format: int64
                        minimum: 0
                        description: The metadata.generation that it was judged for.
                  description: The state of the resource, one entry for each aspect.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                observedGeneration:
                  type: integer
                  format: int64
                  description: The metadata.generation that this status describes.
              description: What the operator last observed.
          x-kubernetes-validations:
            - rule: "!(has(oldSelf.spec.database)) || (has(self.spec.database))"
              message: is immutable, and cannot be removed
              fieldPath: .spec.database.host
              reason: FieldValueForbidden
