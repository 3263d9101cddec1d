# `trimtab manifests` wrote config/crd/application.mycompany.io_applications.yaml. Edit the TypeScript, not this file.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: applications.application.mycompany.io
spec:
  group: application.mycompany.io
  names:
    kind: Application
    listKind: ApplicationList
    plural: applications
    singular: application
    shortNames:
      - app
  scope: Namespaced
  conversion:
    strategy: None
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: Phase
          type: string
          jsonPath: .status.phase
        - name: Available
          type: integer
          jsonPath: .status.availableReplicas
        - name: Image
          type: string
          jsonPath: .spec.image
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      subresources:
        status: {}
        scale:
          specReplicasPath: .spec.replicas
          statusReplicasPath: .status.replicas
          labelSelectorPath: .status.selector
      schema:
        openAPIV3Schema:
          type: object
          description: "A stateless application: a Deployment, its Service and, if asked for, an Ingress."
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
                - image
                - port
              properties:
                image:
                  type: string
                  maxLength: 1024
                  pattern: ^(([a-zA-Z0-9]([a-zA-Z0-9\-]*[a-zA-Z0-9])?(\.[a-zA-Z0-9]([a-zA-Z0-9\-]*[a-zA-Z0-9])?)*|\[[a-fA-F0-9:]+\])(:[0-9]+)?/)?[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*(/[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*)*(:\w[\w.\-]{0,127})?(@[A-Za-z][A-Za-z0-9]*([\-_+.][A-Za-z][A-Za-z0-9]*)*:[0-9a-fA-F]{32,})?$
                  description: The container image to run.
                port:
                  type: integer
                  format: int64
                  minimum: 1
                  maximum: 65535
                  description: The port that the container listens on, and that the Service offers.
                replicas:
                  type: integer
                  format: int64
                  minimum: 0
                  maximum: 100
                  description: How many pods to run. 0 runs none.
                  default: 1
                expose:
                  type: string
                  enum:
                    - ClusterIP
                    - NodePort
                    - LoadBalancer
                  description: The type of the Service.
                  default: ClusterIP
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
                    path:
                      type: string
                      maxLength: 1024
                      pattern: ^/
                      description: The path prefix to answer for.
                      default: /
                      x-kubernetes-validations:
                        - message: must not have //, %2F, or . or .. as a step
                          rule: oldSelf.hasValue() && self == oldSelf.value() || (!self.matches('//|/[.][.]?(/|$)|%2[fF]'))
                          optionalOldSelf: true
                    secretName:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([\-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([\-a-z0-9]*[a-z0-9])?)*$
                      description: A Secret with a TLS certificate for the host. Turns TLS on.
                    className:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([\-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([\-a-z0-9]*[a-z0-9])?)*$
                      description: The IngressClass. The cluster's default if left out.
                  description: Routes outside HTTP traffic to the Service.
                version:
                  type: string
                  maxLength: 63
                  pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                  description: Written as the labels version and app.kubernetes.io/version.
                environment:
                  type: string
                  maxLength: 63
                  pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                  description: Written as the label environment.
                command:
                  type: array
                  maxItems: 4096
                  items:
                    type: string
                    maxLength: 131072
                  description: Replaces the image's entrypoint.
                args:
                  type: array
                  maxItems: 4096
                  items:
                    type: string
                    maxLength: 131072
                  description: Replaces the image's arguments.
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
                  description: The container's environment variables.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                envFrom:
                  type: array
                  maxItems: 32
                  items:
                    type: object
                    properties:
                      prefix:
                        type: string
                        maxLength: 4096
                        pattern: ^([ -<>-~]*)$
                        description: Put before each key to make the variable's name.
                      configMapRef:
                        type: object
                        required:
                          - name
                        properties:
                          name:
                            type: string
                            minLength: 1
                            maxLength: 253
                            pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*)$
                            description: The name of the ConfigMap.
                          optional:
                            type: boolean
                            description: Start the container even if the ConfigMap is missing.
                        description: A ConfigMap in the same namespace.
                      secretRef:
                        type: object
                        required:
                          - name
                        properties:
                          name:
                            type: string
                            minLength: 1
                            maxLength: 253
                            pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*)$
                            description: The name of the Secret.
                          optional:
                            type: boolean
                            description: Start the container even if the Secret is missing.
                        description: A Secret in the same namespace.
                  description: ConfigMaps and Secrets to take variables from.
                  x-kubernetes-validations:
                    - message: "[*]: needs exactly one of configMapRef, secretRef"
                      rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, [has(each1.configMapRef), has(each1.secretRef)].exists_one(isSet, isSet)))
                      optionalOldSelf: true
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
                  description: The container's requests and limits.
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
                volumes:
                  type: array
                  maxItems: 64
                  items:
                    type: object
                    required:
                      - name
                    properties:
                      name:
                        type: string
                        maxLength: 63
                        pattern: ^[a-z0-9]([\-a-z0-9]*[a-z0-9])?$
                        description: The name by which mounts refer to the volume.
                      configMap:
                        type: object
                        required:
                          - name
                        properties:
                          name:
                            type: string
                            minLength: 1
                            maxLength: 4096
                            description: The name of the object, in the same namespace.
                          items:
                            type: array
                            maxItems: 256
                            items:
                              type: object
                              required:
                                - key
                                - path
                              properties:
                                key:
                                  type: string
                                  minLength: 1
                                  maxLength: 4096
                                  description: The key to read.
                                path:
                                  type: string
                                  minLength: 1
                                  maxLength: 4096
                                  pattern: ^(([^/.][^/]*|[.]([^/.][^/]*)?)(/([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)?)*)$
                                  description: The file's path in the volume.
                                mode:
                                  type: integer
                                  format: int32
                                  minimum: 0
                                  maximum: 511
                                  description: This file's permissions.
                            description: The keys to write as files; all, under their own names, if unset.
                          optional:
                            type: boolean
                            description: Start the pod even if the object or a key is missing.
                          defaultMode:
                            type: integer
                            format: int32
                            minimum: 0
                            maximum: 511
                            description: The files' permissions; 0644 (420) if unset.
                        description: The keys of a ConfigMap, as files.
                      secret:
                        type: object
                        required:
                          - secretName
                        properties:
                          secretName:
                            type: string
                            minLength: 1
                            maxLength: 4096
                            description: The name of the Secret, in the same namespace.
                          items:
                            type: array
                            maxItems: 256
                            items:
                              type: object
                              required:
                                - key
                                - path
                              properties:
                                key:
                                  type: string
                                  minLength: 1
                                  maxLength: 4096
                                  description: The key to read.
                                path:
                                  type: string
                                  minLength: 1
                                  maxLength: 4096
                                  pattern: ^(([^/.][^/]*|[.]([^/.][^/]*)?)(/([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)?)*)$
                                  description: The file's path in the volume.
                                mode:
                                  type: integer
                                  format: int32
                                  minimum: 0
                                  maximum: 511
                                  description: This file's permissions.
                            description: The keys to write as files; all, under their own names, if unset.
                          optional:
                            type: boolean
                            description: Start the pod even if the object or a key is missing.
                          defaultMode:
                            type: integer
                            format: int32
                            minimum: 0
                            maximum: 511
                            description: The files' permissions; 0644 (420) if unset.
                        description: The keys of a Secret, as files.
                      downwardAPI:
                        type: object
                        properties:
                          items:
                            type: array
                            maxItems: 64
                            items:
                              type: object
                              required:
                                - path
                              properties:
                                path:
                                  type: string
                                  minLength: 1
                                  maxLength: 4096
                                  pattern: ^(([^/.][^/]*|[.]([^/.][^/]*)?)(/([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)?)*)$
                                  description: The file's path in the volume.
                                mode:
                                  type: integer
                                  format: int32
                                  minimum: 0
                                  maximum: 511
                                  description: This file's permissions.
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
                                      pattern: ^(metadata[.](name|namespace|uid|labels\['([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?'\]|annotations\['([A-Za-z0-9]([\-A-Za-z0-9]*[A-Za-z0-9])?([.][A-Za-z0-9]([\-A-Za-z0-9]*[A-Za-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?'\])|metadata[.](labels|annotations))$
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
                            description: The files to write.
                            x-kubernetes-validations:
                              - message: "[*]: needs exactly one of fieldRef, resourceFieldRef"
                                rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, [has(each1.fieldRef), has(each1.resourceFieldRef)].exists_one(isSet, isSet)))
                                optionalOldSelf: true
                              - message: "[*].resourceFieldRef: the divisor must be 1m or 1 for cpu, and 1 or a unit such as 1Mi for the rest"
                                rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.resourceFieldRef) || (!has(each1.resourceFieldRef.divisor) || each1.resourceFieldRef.divisor in [0, 1] || each1.resourceFieldRef.divisor in ['0', '1'] || each1.resourceFieldRef.resource.endsWith('.cpu') == (each1.resourceFieldRef.divisor == '1m'))))
                                optionalOldSelf: true
                              - message: "[*].resourceFieldRef: needs a containerName"
                                rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.resourceFieldRef) || ((has(each1.resourceFieldRef.containerName) && size(each1.resourceFieldRef.containerName) > 0))))
                                optionalOldSelf: true
                          defaultMode:
                            type: integer
                            format: int32
                            minimum: 0
                            maximum: 511
                            description: The files' permissions; 0644 (420) if unset.
                        description: Facts about the pod, as files.
                      projected:
                        type: object
                        properties:
                          sources:
                            type: array
                            maxItems: 24
                            items:
                              type: object
                              properties:
                                configMap:
                                  type: object
                                  required:
                                    - name
                                  properties:
                                    name:
                                      type: string
                                      minLength: 1
                                      maxLength: 4096
                                      description: The name of the object, in the same namespace.
                                    items:
                                      type: array
                                      maxItems: 256
                                      items:
                                        type: object
                                        required:
                                          - key
                                          - path
                                        properties:
                                          key:
                                            type: string
                                            minLength: 1
                                            maxLength: 4096
                                            description: The key to read.
                                          path:
                                            type: string
                                            minLength: 1
                                            maxLength: 4096
                                            pattern: ^(([^/.][^/]*|[.]([^/.][^/]*)?)(/([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)?)*)$
                                            description: The file's path in the volume.
                                          mode:
                                            type: integer
                                            format: int32
                                            minimum: 0
                                            maximum: 511
                                            description: This file's permissions.
                                      description: The keys to write as files; all, under their own names, if unset.
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys:
                                        - path
                                    optional:
                                      type: boolean
                                      description: Start the pod even if the object or a key is missing.
                                  description: The keys of a ConfigMap.
                                secret:
                                  type: object
                                  required:
                                    - name
                                  properties:
                                    name:
                                      type: string
                                      minLength: 1
                                      maxLength: 4096
                                      description: The name of the object, in the same namespace.
                                    items:
                                      type: array
                                      maxItems: 256
                                      items:
                                        type: object
                                        required:
                                          - key
                                          - path
                                        properties:
                                          key:
                                            type: string
                                            minLength: 1
                                            maxLength: 4096
                                            description: The key to read.
                                          path:
                                            type: string
                                            minLength: 1
                                            maxLength: 4096
                                            pattern: ^(([^/.][^/]*|[.]([^/.][^/]*)?)(/([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)?)*)$
                                            description: The file's path in the volume.
                                          mode:
                                            type: integer
                                            format: int32
                                            minimum: 0
                                            maximum: 511
                                            description: This file's permissions.
                                      description: The keys to write as files; all, under their own names, if unset.
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys:
                                        - path
                                    optional:
                                      type: boolean
                                      description: Start the pod even if the object or a key is missing.
                                  description: The keys of a Secret.
                                downwardAPI:
                                  type: object
                                  properties:
                                    items:
                                      type: array
                                      maxItems: 64
                                      items:
                                        type: object
                                        required:
                                          - path
                                        properties:
                                          path:
                                            type: string
                                            minLength: 1
                                            maxLength: 4096
                                            pattern: ^(([^/.][^/]*|[.]([^/.][^/]*)?)(/([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)?)*)$
                                            description: The file's path in the volume.
                                          mode:
                                            type: integer
                                            format: int32
                                            minimum: 0
                                            maximum: 511
                                            description: This file's permissions.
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
                                                pattern: ^(metadata[.](name|namespace|uid|labels\['([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?'\]|annotations\['([A-Za-z0-9]([\-A-Za-z0-9]*[A-Za-z0-9])?([.][A-Za-z0-9]([\-A-Za-z0-9]*[A-Za-z0-9])?)*/)?[A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?'\])|metadata[.](labels|annotations))$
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
                                      description: The files to write.
                                      x-kubernetes-list-type: map
                                      x-kubernetes-list-map-keys:
                                        - path
                                  description: Facts about the pod.
                                serviceAccountToken:
                                  type: object
                                  required:
                                    - path
                                  properties:
                                    path:
                                      type: string
                                      minLength: 1
                                      maxLength: 4096
                                      pattern: ^(([^/.][^/]*|[.]([^/.][^/]*)?)(/([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)?)*)$
                                      description: The file's path in the volume.
                                    audience:
                                      type: string
                                      maxLength: 4096
                                      description: Who the token is for; the API server if unset.
                                    expirationSeconds:
                                      type: integer
                                      format: int64
                                      minimum: 600
                                      description: How long each token lasts; an hour if unset.
                                      maximum: 4294967296
                                  description: A token of the pod's service account, kept fresh.
                                clusterTrustBundle:
                                  type: object
                                  required:
                                    - path
                                  properties:
                                    path:
                                      type: string
                                      minLength: 1
                                      maxLength: 4096
                                      pattern: ^(([^/.][^/]*|[.]([^/.][^/]*)?)(/([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)?)*)$
                                      description: The file's path in the volume.
                                    name:
                                      type: string
                                      maxLength: 253
                                      pattern: ^(([a-z0-9]([\-a-z0-9]{0,61}[a-z0-9])?([.][a-z0-9]([\-a-z0-9]{0,61}[a-z0-9])?)+:[a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*:)?[a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*)$
                                      description: One bundle, by name.
                                    signerName:
                                      type: string
                                      maxLength: 253
                                      pattern: ^([a-z0-9]([\-a-z0-9]{0,61}[a-z0-9])?([.][a-z0-9]([\-a-z0-9]{0,61}[a-z0-9])?)+/[a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*)$
                                      description: The bundles of this signer.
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
                                      description: Which of the signer's bundles.
                                      x-kubernetes-map-type: atomic
                                    optional:
                                      type: boolean
                                      description: Start the pod even if there is no such bundle.
                                  description: The certificates of ClusterTrustBundles.
                                podCertificate:
                                  type: object
                                  required:
                                    - signerName
                                    - keyType
                                  properties:
                                    signerName:
                                      type: string
                                      minLength: 1
                                      maxLength: 253
                                      pattern: ^([a-z0-9]([\-a-z0-9]{0,61}[a-z0-9])?([.][a-z0-9]([\-a-z0-9]{0,61}[a-z0-9])?)+/[a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*)$
                                      description: The signer to ask.
                                    keyType:
                                      type: string
                                      enum:
                                        - RSA3072
                                        - RSA4096
                                        - ECDSAP256
                                        - ECDSAP384
                                        - ECDSAP521
                                        - ED25519
                                      description: The kind of key.
                                    maxExpirationSeconds:
                                      type: integer
                                      format: int32
                                      minimum: 3600
                                      maximum: 7862400
                                      description: The longest life of a certificate.
                                    credentialBundlePath:
                                      type: string
                                      maxLength: 255
                                      pattern: ^(([^/.][^/]*|[.]([^/.][^/]*)?)(/([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)?)*)$
                                      description: The file for the key and the certificates.
                                    keyPath:
                                      type: string
                                      maxLength: 255
                                      pattern: ^(([^/.][^/]*|[.]([^/.][^/]*)?)(/([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)?)*)$
                                      description: The file for the key.
                                    certificateChainPath:
                                      type: string
                                      maxLength: 255
                                      pattern: ^(([^/.][^/]*|[.]([^/.][^/]*)?)(/([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)?)*)$
                                      description: The file for the certificates.
                                  description: A key and certificate for the pod, passed on as written.
                            description: Where the files come from.
                            x-kubernetes-validations:
                              - message: two sources must not write the same path
                                rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.map(source, has(source.configMap) && has(source.configMap.items) ? source.configMap.items : has(source.secret) && has(source.secret.items) ? source.secret.items : has(source.downwardAPI) && has(source.downwardAPI.items) ? source.downwardAPI.items : [dyn(0)].filter(none, false)).all(one, size(one) == 0 || self.map(source, has(source.configMap) && has(source.configMap.items) ? source.configMap.items : has(source.secret) && has(source.secret.items) ? source.secret.items : has(source.downwardAPI) && has(source.downwardAPI.items) ? source.downwardAPI.items : [dyn(0)].filter(none, false)).exists_one(other, size(one + other) < size(one) + size(other))))"
                                optionalOldSelf: true
                              - message: two bundles or certificates must not write the same path
                                rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(one, [?one.?clusterTrustBundle.?path, ?one.?podCertificate.?credentialBundlePath, ?one.?podCertificate.?keyPath, ?one.?podCertificate.?certificateChainPath].all(path, self.exists_one(other, path in [?other.?clusterTrustBundle.?path, ?other.?podCertificate.?credentialBundlePath, ?other.?podCertificate.?keyPath, ?other.?podCertificate.?certificateChainPath]))))
                                optionalOldSelf: true
                              - message: "[*]: can have only one source"
                                rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, size([has(each1.configMap), has(each1.secret), has(each1.downwardAPI), has(each1.serviceAccountToken), has(each1.clusterTrustBundle), has(each1.podCertificate)].filter(isSet, isSet)) <= 1))
                                optionalOldSelf: true
                              - message: "[*].downwardAPI.items[*]: needs exactly one of fieldRef, resourceFieldRef"
                                rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.downwardAPI) || (!has(each1.downwardAPI.items) || (each1.downwardAPI.items.all(each2, [has(each2.fieldRef), has(each2.resourceFieldRef)].exists_one(isSet, isSet))))))
                                optionalOldSelf: true
                              - message: "[*].downwardAPI.items[*].resourceFieldRef: the divisor must be 1m or 1 for cpu, and 1 or a unit such as 1Mi for the rest"
                                rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.downwardAPI) || (!has(each1.downwardAPI.items) || (each1.downwardAPI.items.all(each2, !has(each2.resourceFieldRef) || (!has(each2.resourceFieldRef.divisor) || each2.resourceFieldRef.divisor in [0, 1] || each2.resourceFieldRef.divisor in ['0', '1'] || each2.resourceFieldRef.resource.endsWith('.cpu') == (each2.resourceFieldRef.divisor == '1m')))))))
                                optionalOldSelf: true
                              - message: "[*].downwardAPI.items[*].resourceFieldRef: needs a containerName"
                                rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.downwardAPI) || (!has(each1.downwardAPI.items) || (each1.downwardAPI.items.all(each2, !has(each2.resourceFieldRef) || ((has(each2.resourceFieldRef.containerName) && size(each2.resourceFieldRef.containerName) > 0)))))))
                                optionalOldSelf: true
                              - message: "[*].clusterTrustBundle: needs exactly one of name, signerName"
                                rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.clusterTrustBundle) || ([has(each1.clusterTrustBundle.name), has(each1.clusterTrustBundle.signerName)].exists_one(isSet, isSet))))
                                optionalOldSelf: true
                              - message: "[*].clusterTrustBundle: a labelSelector goes with signerName, and not with name"
                                rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.clusterTrustBundle) || (!has(each1.clusterTrustBundle.name) || !has(each1.clusterTrustBundle.labelSelector))))
                                optionalOldSelf: true
                              - message: "[*].clusterTrustBundle.labelSelector.matchLabels: each key must be a label's, such as example.com/team"
                                rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.clusterTrustBundle) || (!has(each1.clusterTrustBundle.labelSelector) || (!has(each1.clusterTrustBundle.labelSelector.matchLabels) || (each1.clusterTrustBundle.labelSelector.matchLabels.all(key, size(key) <= 244 && key.matches('^(([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$')))))))
                                optionalOldSelf: true
                              - message: "[*].clusterTrustBundle.labelSelector.matchExpressions[*]: In and NotIn need values, Gt and Lt need one, and Exists and DoesNotExist take none"
                                rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.clusterTrustBundle) || (!has(each1.clusterTrustBundle.labelSelector) || (!has(each1.clusterTrustBundle.labelSelector.matchExpressions) || (each1.clusterTrustBundle.labelSelector.matchExpressions.all(each2, each2.operator in ['Gt', 'Lt'] ? has(each2.values) && size(each2.values) == 1 : (has(each2.values) && size(each2.values) > 0) == (each2.operator in ['In', 'NotIn'])))))))"
                                optionalOldSelf: true
                              - message: "[*].podCertificate: needs credentialBundlePath, keyPath or certificateChainPath"
                                rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podCertificate) || (has(each1.podCertificate.credentialBundlePath) || has(each1.podCertificate.keyPath) || has(each1.podCertificate.certificateChainPath))))
                                optionalOldSelf: true
                              - message: "[*].podCertificate: must not write the same path twice"
                                rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, !has(each1.podCertificate) || (!(has(each1.podCertificate.credentialBundlePath) && has(each1.podCertificate.keyPath) && each1.podCertificate.credentialBundlePath == each1.podCertificate.keyPath) && !(has(each1.podCertificate.credentialBundlePath) && has(each1.podCertificate.certificateChainPath) && each1.podCertificate.credentialBundlePath == each1.podCertificate.certificateChainPath) && !(has(each1.podCertificate.keyPath) && has(each1.podCertificate.certificateChainPath) && each1.podCertificate.keyPath == each1.podCertificate.certificateChainPath))))
                                optionalOldSelf: true
                          defaultMode:
                            type: integer
                            format: int32
                            minimum: 0
                            maximum: 511
                            description: The files' permissions; 0644 (420) if unset.
                        description: Files from several sources in one directory.
                      emptyDir:
                        type: object
                        properties:
                          medium:
                            type: string
                            maxLength: 4096
                            description: Memory for a tmpfs; the node's disk if unset.
                          sizeLimit:
                            maxLength: 64
                            pattern: ^([+\-]?)(\d+(?:\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+\-]?\d{1,3})?$
                            description: The most that it may hold.
                            minimum: 0
                            anyOf:
                              - type: integer
                              - type: string
                            x-kubernetes-int-or-string: true
                            allOf:
                              - pattern: ^[+.0-9]
                        description: A directory that starts empty and goes with the pod.
                      persistentVolumeClaim:
                        type: object
                        required:
                          - claimName
                        properties:
                          claimName:
                            type: string
                            minLength: 1
                            maxLength: 4096
                            description: The claim's name.
                          readOnly:
                            type: boolean
                            description: Mounts it read-only.
                        description: A PersistentVolumeClaim in the same namespace.
                      ephemeral:
                        type: object
                        required:
                          - volumeClaimTemplate
                        properties:
                          volumeClaimTemplate:
                            type: object
                            required:
                              - spec
                            properties:
                              metadata:
                                type: object
                                properties:
                                  labels:
                                    type: object
                                    additionalProperties:
                                      type: string
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                    description: The claim's labels.
                                    x-kubernetes-validations:
                                      - message: each key must be a label's, such as example.com/team
                                        rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(key, size(key) <= 244 && key.matches('^(([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$')))
                                        optionalOldSelf: true
                                    maxProperties: 256
                                  annotations:
                                    type: object
                                    additionalProperties:
                                      type: string
                                      maxLength: 4096
                                    description: Its annotations.
                                    x-kubernetes-validations:
                                      - message: each key must be an annotation's, such as example.com/note
                                        rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(key, size(key) <= 244 && key.matches('^(([A-Za-z0-9]([-A-Za-z0-9]*[A-Za-z0-9])?([.][A-Za-z0-9]([-A-Za-z0-9]*[A-Za-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$')))
                                        optionalOldSelf: true
                                      - message: must be at most 65536 characters long in all
                                        rule: oldSelf.hasValue() && self == oldSelf.value() || ([size('%s'.format([dyn(self)]))].all(now, now <= 65536 || oldSelf.hasValue() && [size('%s'.format([dyn(oldSelf.value())]))].all(was, was > 65536 && now <= was + 4096)))
                                        optionalOldSelf: true
                                    maxProperties: 256
                                description: Copied to the claim.
                              spec:
                                type: object
                                properties:
                                  accessModes:
                                    type: array
                                    maxItems: 256
                                    items:
                                      type: string
                                      enum:
                                        - ReadWriteOnce
                                        - ReadWriteOncePod
                                        - ReadWriteMany
                                        - ReadOnlyMany
                                    description: The ways in which it must be mountable.
                                  resources:
                                    type: object
                                    properties:
                                      requests:
                                        type: object
                                        additionalProperties:
                                          maxLength: 64
                                          pattern: ^([+\-]?)(\d+(?:\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+\-]?\d{1,3})?$
                                          minimum: 1
                                          anyOf:
                                            - type: integer
                                            - type: string
                                          x-kubernetes-int-or-string: true
                                          allOf:
                                            - pattern: ^\+?[0.]*[1-9]
                                        description: The least size, under the key storage.
                                        maxProperties: 256
                                      limits:
                                        type: object
                                        additionalProperties:
                                          maxLength: 64
                                          pattern: ^([+\-]?)(\d+(?:\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+\-]?\d{1,3})?$
                                          minimum: 1
                                          anyOf:
                                            - type: integer
                                            - type: string
                                          x-kubernetes-int-or-string: true
                                          allOf:
                                            - pattern: ^\+?[0.]*[1-9]
                                        description: The greatest size.
                                        maxProperties: 256
                                    description: How large it is.
                                  storageClassName:
                                    type: string
                                    maxLength: 253
                                    pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*|)$
                                    description: The StorageClass; the cluster's default if unset.
                                  volumeAttributesClassName:
                                    type: string
                                    maxLength: 253
                                    pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*|)$
                                    description: The VolumeAttributesClass.
                                  volumeMode:
                                    type: string
                                    enum:
                                      - Filesystem
                                      - Block
                                    description: Filesystem if unset.
                                  volumeName:
                                    type: string
                                    maxLength: 4096
                                    description: One PersistentVolume to bind to.
                                  selector:
                                    type: object
                                    properties:
                                      matchLabels:
                                        type: object
                                        additionalProperties:
                                          type: string
                                          maxLength: 63
                                          pattern: ^([A-Za-z0-9]([\-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?|)$
                                        description: Labels that must all have these values.
                                        x-kubernetes-validations:
                                          - message: each key must be a label's, such as example.com/team
                                            rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(key, size(key) <= 244 && key.matches('^(([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)$')))
                                            optionalOldSelf: true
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
                                        x-kubernetes-validations:
                                          - message: "[*]: In and NotIn need values, Gt and Lt need one, and Exists and DoesNotExist take none"
                                            rule: "oldSelf.hasValue() && self == oldSelf.value() || (self.all(each1, each1.operator in ['Gt', 'Lt'] ? has(each1.values) && size(each1.values) == 1 : (has(each1.values) && size(each1.values) > 0) == (each1.operator in ['In', 'NotIn'])))"
                                            optionalOldSelf: true
                                    description: The PersistentVolumes that may be bound.
                                    x-kubernetes-map-type: atomic
                                  dataSource:
                                    type: object
                                    required:
                                      - kind
                                      - name
                                    properties:
                                      apiGroup:
                                        type: string
                                        maxLength: 253
                                        pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*|)$
                                        description: The object's API group; the core group if unset.
                                      kind:
                                        type: string
                                        minLength: 1
                                        maxLength: 4096
                                        description: The object's kind.
                                      name:
                                        type: string
                                        minLength: 1
                                        maxLength: 4096
                                        description: The object's name.
                                    description: A snapshot or claim to copy.
                                    x-kubernetes-validations:
                                      - message: needs an apiGroup unless it is a PersistentVolumeClaim
                                        rule: oldSelf.hasValue() && self == oldSelf.value() || ((has(self.apiGroup) && size(self.apiGroup) > 0) || self.kind == 'PersistentVolumeClaim')
                                        optionalOldSelf: true
                                  dataSourceRef:
                                    type: object
                                    required:
                                      - kind
                                      - name
                                    properties:
                                      apiGroup:
                                        type: string
                                        maxLength: 253
                                        pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?([.][a-z0-9]([\-a-z0-9]*[a-z0-9])?)*|)$
                                        description: The object's API group; the core group if unset.
                                      kind:
                                        type: string
                                        minLength: 1
                                        maxLength: 4096
                                        description: The object's kind.
                                      name:
                                        type: string
                                        minLength: 1
                                        maxLength: 4096
                                        description: The object's name.
                                      namespace:
                                        type: string
                                        maxLength: 63
                                        pattern: ^([a-z0-9]([\-a-z0-9]*[a-z0-9])?|)$
                                        description: The object's namespace.
                                    description: Any object to fill it from.
                                    x-kubernetes-validations:
                                      - message: needs an apiGroup unless it is a PersistentVolumeClaim
                                        rule: oldSelf.hasValue() && self == oldSelf.value() || ((has(self.apiGroup) && size(self.apiGroup) > 0) || self.kind == 'PersistentVolumeClaim')
                                        optionalOldSelf: true
                                description: The storage to ask for.
                                x-kubernetes-validations:
                                  - message: needs accessModes, among which ReadWriteOncePod must be alone
                                    rule: oldSelf.hasValue() && self == oldSelf.value() || ((has(self.accessModes) && size(self.accessModes) > 0) && (!('ReadWriteOncePod' in self.accessModes) || size(self.accessModes) == 1))
                                    optionalOldSelf: true
                                  - message: needs resources.requests.storage
                                    rule: oldSelf.hasValue() && self == oldSelf.value() || (has(self.resources) && has(self.resources.requests) && 'storage' in self.resources.requests)
                                    optionalOldSelf: true
                                  - message: dataSource and dataSourceRef must name the same object
                                    rule: "oldSelf.hasValue() && self == oldSelf.value() || (!has(self.dataSource) || !has(self.dataSourceRef) || !(has(self.dataSourceRef.__namespace__) && size(self.dataSourceRef.__namespace__) > 0) && (has(self.dataSource.apiGroup) ? has(self.dataSourceRef.apiGroup) && self.dataSource.apiGroup == self.dataSourceRef.apiGroup : !has(self.dataSourceRef.apiGroup)) && self.dataSource.kind == self.dataSourceRef.kind && self.dataSource.name == self.dataSourceRef.name)"
                                    optionalOldSelf: true
                            description: The claim to make.
                        description: A PersistentVolumeClaim that is made for the pod and goes with it.
                      hostPath:
                        type: object
                        required:
                          - path
                        properties:
                          path:
                            type: string
                            minLength: 1
                            maxLength: 4096
                            pattern: ^(([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)?(/([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)?)*)$
                            description: The path on the node.
                          type:
                            type: string
                            enum:
                              - ""
                              - Directory
                              - DirectoryOrCreate
                              - File
                              - FileOrCreate
                              - Socket
                              - CharDevice
                              - BlockDevice
                            description: What must be there; not checked if unset.
                        description: A file or directory of the node.
                      nfs:
                        type: object
                        required:
                          - server
                          - path
                        properties:
                          server:
                            type: string
                            minLength: 1
                            maxLength: 4096
                            description: The server's name or address.
                          path:
                            type: string
                            minLength: 1
                            maxLength: 4096
                            pattern: ^/
                            description: The exported path.
                          readOnly:
                            type: boolean
                            description: Mounts it read-only.
                        description: An NFS export.
                      csi:
                        type: object
                        required:
                          - driver
                        properties:
                          driver:
                            type: string
                            minLength: 1
                            maxLength: 63
                            pattern: ^([A-Za-z0-9]([\-A-Za-z0-9]*[A-Za-z0-9])?([.][A-Za-z0-9]([\-A-Za-z0-9]*[A-Za-z0-9])?)*)$
                            description: The driver's name.
                          fsType:
                            type: string
                            maxLength: 4096
                            description: The file system, such as ext4.
                          volumeAttributes:
                            type: object
                            additionalProperties:
                              type: string
                              maxLength: 4096
                            description: Settings for the driver.
                            maxProperties: 256
                          nodePublishSecretRef:
                            type: object
                            required:
                              - name
                            properties:
                              name:
                                type: string
                                minLength: 1
                                maxLength: 4096
                                description: The name of an object in the same namespace.
                            description: A Secret for the driver.
                            x-kubernetes-map-type: atomic
                            x-kubernetes-validations:
                              - message: must have the name of a Secret
                                rule: oldSelf.hasValue() && self == oldSelf.value() || (size(self.name) <= 253 && self.name.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'))
                                optionalOldSelf: true
                          readOnly:
                            type: boolean
                            description: Mounts it read-only.
                        description: A volume that a CSI driver makes for the pod.
                      image:
                        type: object
                        required:
                          - reference
                        properties:
                          reference:
                            type: string
                            minLength: 1
                            maxLength: 4096
                            description: The image or artifact.
                          pullPolicy:
                            type: string
                            enum:
                              - Always
                              - IfNotPresent
                              - Never
                            description: When to pull it.
                        description: The files of an OCI image, read-only.
                      awsElasticBlockStore:
                        type: object
                        required:
                          - volumeID
                        properties:
                          volumeID:
                            type: string
                            minLength: 1
                            maxLength: 4096
                            description: The disk's ID.
                          partition:
                            type: integer
                            format: int32
                            minimum: 0
                            maximum: 255
                            description: The partition to mount; the whole disk if unset.
                          fsType:
                            type: string
                            maxLength: 4096
                            description: The file system, such as ext4.
                          readOnly:
                            type: boolean
                            description: Mounts it read-only.
                        description: A volume of type awsElasticBlockStore, passed on as written.
                      azureDisk:
                        type: object
                        required:
                          - diskName
                          - diskURI
                        properties:
                          diskName:
                            type: string
                            minLength: 1
                            maxLength: 4096
                            description: The disk's name.
                          diskURI:
                            type: string
                            minLength: 1
                            maxLength: 4096
                            description: The disk's URI.
                          kind:
                            type: string
                            enum:
                              - Shared
                              - Dedicated
                              - Managed
                            description: The kind of disk; Shared if unset.
                          cachingMode:
                            type: string
                            enum:
                              - None
                              - ReadOnly
                              - ReadWrite
                            description: How the host caches it.
                          fsType:
                            type: string
                            maxLength: 4096
                            description: The file system, such as ext4.
                          readOnly:
                            type: boolean
                            description: Mounts it read-only.
                        description: A volume of type azureDisk, passed on as written.
                        x-kubernetes-validations:
                          - message: diskURI must start with /subscriptions/ for a Managed disk, and with https:// for any other
                            rule: "oldSelf.hasValue() && self == oldSelf.value() || (has(self.kind) && self.kind == 'Managed' ? self.diskURI.startsWith('/subscriptions/') : self.diskURI.startsWith('https://'))"
                            optionalOldSelf: true
                      azureFile:
                        type: object
                        required:
                          - secretName
                          - shareName
                        properties:
                          secretName:
                            type: string
                            minLength: 1
                            maxLength: 4096
                            description: A Secret with the storage account's name and key.
                          shareName:
                            type: string
                            minLength: 1
                            maxLength: 4096
                            description: The share's name.
                          readOnly:
                            type: boolean
                            description: Mounts it read-only.
                        description: A volume of type azureFile, passed on as written.
                      cephfs:
                        type: object
                        required:
                          - monitors
                        properties:
                          path:
                            type: string
                            maxLength: 4096
                            description: The folder to mount.
                          secretFile:
                            type: string
                            maxLength: 4096
                            description: The user's key ring.
                          monitors:
                            type: array
                            minItems: 1
                            maxItems: 256
                            items:
                              type: string
                              maxLength: 4096
                            description: The addresses of the Ceph monitors.
                          user:
                            type: string
                            maxLength: 4096
                            description: The Ceph user; admin if unset.
                          secretRef:
                            type: object
                            required:
                              - name
                            properties:
                              name:
                                type: string
                                minLength: 1
                                maxLength: 4096
                                description: The name of an object in the same namespace.
                            description: A Secret with the credentials.
                            x-kubernetes-map-type: atomic
                          readOnly:
                            type: boolean
                            description: Mounts it read-only.
                        description: A volume of type cephfs, passed on as written.
                      cinder:
                        type: object
                        required:
                          - volumeID
                        properties:
                          volumeID:
                            type: string
                            minLength: 1
                            maxLength: 4096
                            description: The disk's ID.
                          secretRef:
                            type: object
                            required:
                              - name
                            properties:
                              name:
                                type: string
                                minLength: 1
                                maxLength: 4096
                                description: The name of an object in the same namespace.
                            description: A Secret with the credentials.
                            x-kubernetes-map-type: atomic
                          fsType:
                            type: string
                            maxLength: 4096
                            description: The file system, such as ext4.
                          readOnly:
                            type: boolean
                            description: Mounts it read-only.
                        description: A volume of type cinder, passed on as written.
                      fc:
                        type: object
                        properties:
                          targetWWNs:
                            type: array
                            maxItems: 256
                            items:
                              type: string
                              maxLength: 4096
                            description: The targets' worldwide names.
                          wwids:
                            type: array
                            maxItems: 256
                            items:
                              type: string
                              maxLength: 4096
                            description: The volume's worldwide IDs.
                          lun:
                            type: integer
                            format: int32
                            minimum: 0
                            maximum: 255
                            description: The logical unit's number.
                          fsType:
                            type: string
                            maxLength: 4096
                            description: The file system, such as ext4.
                          readOnly:
                            type: boolean
                            description: Mounts it read-only.
                        description: A volume of type fc, passed on as written.
                        x-kubernetes-validations:
                          - message: needs either targetWWNs and lun, or wwids
                            rule: "oldSelf.hasValue() && self == oldSelf.value() || ((has(self.targetWWNs) && size(self.targetWWNs) > 0) ? has(self.lun) && !(has(self.wwids) && size(self.wwids) > 0) : (has(self.wwids) && size(self.wwids) > 0))"
                            optionalOldSelf: true
                      flexVolume:
                        type: object
                        required:
                          - driver
                        properties:
                          driver:
                            type: string
                            minLength: 1
                            maxLength: 4096
                            description: The driver's name.
                          options:
                            type: object
                            additionalProperties:
                              type: string
                              maxLength: 4096
                            description: Settings for the driver.
                            x-kubernetes-validations:
                              - message: keys in kubernetes.io and k8s.io are reserved
                                rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(key, !key.matches('(?i)^([^/]*[.])?(kubernetes|k8s)[.]io(/|$)')))
                                optionalOldSelf: true
                            maxProperties: 256
                          secretRef:
                            type: object
                            required:
                              - name
                            properties:
                              name:
                                type: string
                                minLength: 1
                                maxLength: 4096
                                description: The name of an object in the same namespace.
                            description: A Secret with the credentials.
                            x-kubernetes-map-type: atomic
                          fsType:
                            type: string
                            maxLength: 4096
                            description: The file system, such as ext4.
                          readOnly:
                            type: boolean
                            description: Mounts it read-only.
                        description: A volume of type flexVolume, passed on as written.
                      flocker:
                        type: object
                        properties:
                          datasetName:
                            type: string
                            maxLength: 4096
                            description: No longer used.
                          datasetUUID:
                            type: string
                            maxLength: 4096
                            description: No longer used.
                        description: A volume of type flocker, passed on as written.
                        x-kubernetes-validations:
                          - message: cannot be used, because Kubernetes has removed its driver
                            rule: oldSelf.hasValue() && self == oldSelf.value() || (false)
                            optionalOldSelf: true
                      gcePersistentDisk:
                        type: object
                        required:
                          - pdName
                        properties:
                          pdName:
                            type: string
                            minLength: 1
                            maxLength: 4096
                            description: The disk's name.
                          partition:
                            type: integer
                            format: int32
                            minimum: 0
                            maximum: 255
                            description: The partition to mount; the whole disk if unset.
                          fsType:
                            type: string
                            maxLength: 4096
                            description: The file system, such as ext4.
                          readOnly:
                            type: boolean
                            description: Mounts it read-only.
                        description: A volume of type gcePersistentDisk, passed on as written.
                      gitRepo:
                        type: object
                        required:
                          - repository
                        properties:
                          repository:
                            type: string
                            minLength: 1
                            maxLength: 4096
                            description: The repository's URL.
                          revision:
                            type: string
                            maxLength: 4096
                            description: The commit to check out.
                          directory:
                            type: string
                            maxLength: 4096
                            pattern: ^(([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)(/([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)?)*|)$
                            description: The folder to clone into.
                        description: A volume of type gitRepo, passed on as written.
                      glusterfs:
                        type: object
                        properties:
                          endpoints:
                            type: string
                            maxLength: 4096
                            description: No longer used.
                          path:
                            type: string
                            maxLength: 4096
                            description: No longer used.
                          readOnly:
                            type: boolean
                            description: Mounts it read-only.
                        description: A volume of type glusterfs, passed on as written.
                        x-kubernetes-validations:
                          - message: cannot be used, because Kubernetes has removed its driver
                            rule: oldSelf.hasValue() && self == oldSelf.value() || (false)
                            optionalOldSelf: true
                      iscsi:
                        type: object
                        required:
                          - targetPortal
                          - iqn
                        properties:
                          targetPortal:
                            type: string
                            minLength: 1
                            maxLength: 4096
                            description: The target's address.
                          portals:
                            type: array
                            maxItems: 256
                            items:
                              type: string
                              maxLength: 4096
                            description: More addresses of the target.
                          iqn:
                            type: string
                            minLength: 1
                            maxLength: 4096
                            pattern: ^(iqn[.]\d{4}-\d{2}[.][\-.A-Za-z0-9]+:[^,;*&$|\x{9}-\x{d} \x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}-\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}]+|eui[.][A-Za-z0-9]{16}|naa[.][A-Za-z0-9]{32})$
                            description: The target's qualified name.
                          initiatorName:
                            type: string
                            maxLength: 4096
                            pattern: ^(iqn[.]\d{4}-\d{2}[.][\-.A-Za-z0-9]+:[^,;*&$|\x{9}-\x{d} \x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}-\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}]+|eui[.][A-Za-z0-9]{16}|naa[.][A-Za-z0-9]{32})$
                            description: The initiator's qualified name.
                          iscsiInterface:
                            type: string
                            maxLength: 4096
                            description: The interface to use.
                          chapAuthDiscovery:
                            type: boolean
                            description: Authenticates discovery with CHAP.
                          chapAuthSession:
                            type: boolean
                            description: Authenticates the session with CHAP.
                          lun:
                            type: integer
                            format: int32
                            minimum: 0
                            maximum: 255
                            description: The logical unit's number.
                          secretRef:
                            type: object
                            required:
                              - name
                            properties:
                              name:
                                type: string
                                minLength: 1
                                maxLength: 4096
                                description: The name of an object in the same namespace.
                            description: A Secret with the credentials.
                            x-kubernetes-map-type: atomic
                          fsType:
                            type: string
                            maxLength: 4096
                            description: The file system, such as ext4.
                          readOnly:
                            type: boolean
                            description: Mounts it read-only.
                        description: A volume of type iscsi, passed on as written.
                        x-kubernetes-validations:
                          - message: CHAP needs a secretRef
                            rule: oldSelf.hasValue() && self == oldSelf.value() || (has(self.secretRef) || !((has(self.chapAuthDiscovery) && self.chapAuthDiscovery) || (has(self.chapAuthSession) && self.chapAuthSession)))
                            optionalOldSelf: true
                      photonPersistentDisk:
                        type: object
                        properties:
                          pdID:
                            type: string
                            maxLength: 4096
                            description: No longer used.
                          fsType:
                            type: string
                            maxLength: 4096
                            description: The file system, such as ext4.
                        description: A volume of type photonPersistentDisk, passed on as written.
                        x-kubernetes-validations:
                          - message: cannot be used, because Kubernetes has removed its driver
                            rule: oldSelf.hasValue() && self == oldSelf.value() || (false)
                            optionalOldSelf: true
                      portworxVolume:
                        type: object
                        required:
                          - volumeID
                        properties:
                          volumeID:
                            type: string
                            minLength: 1
                            maxLength: 4096
                            description: The disk's ID.
                          fsType:
                            type: string
                            maxLength: 4096
                            description: The file system, such as ext4.
                          readOnly:
                            type: boolean
                            description: Mounts it read-only.
                        description: A volume of type portworxVolume, passed on as written.
                      quobyte:
                        type: object
                        properties:
                          registry:
                            type: string
                            maxLength: 4096
                            description: No longer used.
                          volume:
                            type: string
                            maxLength: 4096
                            description: No longer used.
                          user:
                            type: string
                            maxLength: 4096
                            description: No longer used.
                          group:
                            type: string
                            maxLength: 4096
                            description: No longer used.
                          tenant:
                            type: string
                            maxLength: 4096
                            description: No longer used.
                          readOnly:
                            type: boolean
                            description: Mounts it read-only.
                        description: A volume of type quobyte, passed on as written.
                        x-kubernetes-validations:
                          - message: cannot be used, because Kubernetes has removed its driver
                            rule: oldSelf.hasValue() && self == oldSelf.value() || (false)
                            optionalOldSelf: true
                      rbd:
                        type: object
                        required:
                          - image
                          - monitors
                        properties:
                          image:
                            type: string
                            minLength: 1
                            maxLength: 4096
                            description: The image's name.
                          pool:
                            type: string
                            maxLength: 4096
                            description: The pool; rbd if unset.
                          keyring:
                            type: string
                            maxLength: 4096
                            description: The user's key ring.
                          fsType:
                            type: string
                            maxLength: 4096
                            description: The file system, such as ext4.
                          monitors:
                            type: array
                            minItems: 1
                            maxItems: 256
                            items:
                              type: string
                              maxLength: 4096
                            description: The addresses of the Ceph monitors.
                          user:
                            type: string
                            maxLength: 4096
                            description: The Ceph user; admin if unset.
                          secretRef:
                            type: object
                            required:
                              - name
                            properties:
                              name:
                                type: string
                                minLength: 1
                                maxLength: 4096
                                description: The name of an object in the same namespace.
                            description: A Secret with the credentials.
                            x-kubernetes-map-type: atomic
                          readOnly:
                            type: boolean
                            description: Mounts it read-only.
                        description: A volume of type rbd, passed on as written.
                      scaleIO:
                        type: object
                        properties:
                          gateway:
                            type: string
                            maxLength: 4096
                            description: No longer used.
                          system:
                            type: string
                            maxLength: 4096
                            description: No longer used.
                          protectionDomain:
                            type: string
                            maxLength: 4096
                            description: No longer used.
                          storagePool:
                            type: string
                            maxLength: 4096
                            description: No longer used.
                          storageMode:
                            type: string
                            maxLength: 4096
                            description: No longer used.
                          volumeName:
                            type: string
                            maxLength: 4096
                            description: No longer used.
                          sslEnabled:
                            type: boolean
                            description: No longer used.
                          secretRef:
                            type: object
                            required:
                              - name
                            properties:
                              name:
                                type: string
                                minLength: 1
                                maxLength: 4096
                                description: The name of an object in the same namespace.
                            description: A Secret with the credentials.
                            x-kubernetes-map-type: atomic
                          fsType:
                            type: string
                            maxLength: 4096
                            description: The file system, such as ext4.
                          readOnly:
                            type: boolean
                            description: Mounts it read-only.
                        description: A volume of type scaleIO, passed on as written.
                        x-kubernetes-validations:
                          - message: cannot be used, because Kubernetes has removed its driver
                            rule: oldSelf.hasValue() && self == oldSelf.value() || (false)
                            optionalOldSelf: true
                      storageos:
                        type: object
                        properties:
                          volumeName:
                            type: string
                            maxLength: 4096
                            description: No longer used.
                          volumeNamespace:
                            type: string
                            maxLength: 4096
                            description: No longer used.
                          secretRef:
                            type: object
                            required:
                              - name
                            properties:
                              name:
                                type: string
                                minLength: 1
                                maxLength: 4096
                                description: The name of an object in the same namespace.
                            description: A Secret with the credentials.
                            x-kubernetes-map-type: atomic
                          fsType:
                            type: string
                            maxLength: 4096
                            description: The file system, such as ext4.
                          readOnly:
                            type: boolean
                            description: Mounts it read-only.
                        description: A volume of type storageos, passed on as written.
                        x-kubernetes-validations:
                          - message: cannot be used, because Kubernetes has removed its driver
                            rule: oldSelf.hasValue() && self == oldSelf.value() || (false)
                            optionalOldSelf: true
                      vsphereVolume:
                        type: object
                        required:
                          - volumePath
                        properties:
                          volumePath:
                            type: string
                            minLength: 1
                            maxLength: 4096
                            description: The path of the VMDK.
                          storagePolicyID:
                            type: string
                            maxLength: 4096
                            description: The storage policy's ID.
                          storagePolicyName:
                            type: string
                            maxLength: 4096
                            description: The storage policy's name.
                          fsType:
                            type: string
                            maxLength: 4096
                            description: The file system, such as ext4.
                        description: A volume of type vsphereVolume, passed on as written.
                    x-kubernetes-validations:
                      - message: can have only one source
                        rule: oldSelf.hasValue() && self == oldSelf.value() || (size([has(self.configMap), has(self.secret), has(self.downwardAPI), has(self.projected), has(self.emptyDir), has(self.persistentVolumeClaim), has(self.ephemeral), has(self.hostPath), has(self.nfs), has(self.csi), has(self.image), has(self.awsElasticBlockStore), has(self.azureDisk), has(self.azureFile), has(self.cephfs), has(self.cinder), has(self.fc), has(self.flexVolume), has(self.flocker), has(self.gcePersistentDisk), has(self.gitRepo), has(self.glusterfs), has(self.iscsi), has(self.photonPersistentDisk), has(self.portworxVolume), has(self.quobyte), has(self.rbd), has(self.scaleIO), has(self.storageos), has(self.vsphereVolume)].filter(isSet, isSet)) <= 1)
                        optionalOldSelf: true
                      - message: with iscsi.initiatorName, the name and iscsi.targetPortal must be under 64 characters together
                        rule: oldSelf.hasValue() && self == oldSelf.value() || (!has(self.iscsi) || !has(self.iscsi.initiatorName) || size(bytes(self.iscsi.targetPortal)) + size(self.name) < 64)
                        optionalOldSelf: true
                  description: The pod's volumes.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                volumeMounts:
                  type: array
                  maxItems: 64
                  items:
                    type: object
                    required:
                      - name
                      - mountPath
                    properties:
                      name:
                        type: string
                        maxLength: 63
                        pattern: ^[a-z0-9]([\-a-z0-9]*[a-z0-9])?$
                        description: The volume's name.
                      mountPath:
                        type: string
                        minLength: 1
                        maxLength: 4096
                        description: The path in the container.
                      readOnly:
                        type: boolean
                        description: Mounts it read-only.
                      recursiveReadOnly:
                        type: string
                        enum:
                          - Disabled
                          - IfPossible
                          - Enabled
                        description: Whether mounts inside it are read-only too.
                      subPath:
                        type: string
                        maxLength: 4096
                        pattern: ^(([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)(/([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)?)*|)$
                        description: The part of the volume to mount; all of it if unset.
                      subPathExpr:
                        type: string
                        maxLength: 4096
                        pattern: ^(([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)(/([^/.][^/]*|[.]([^/.][^/]*)?|[.][.][^/]+)?)*|)$
                        description: Like subPath, with $(NAME) standing for an environment variable.
                      mountPropagation:
                        type: string
                        enum:
                          - None
                          - HostToContainer
                          - Bidirectional
                        description: Which way later mounts pass between node and container.
                    x-kubernetes-validations:
                      - message: cannot have both subPath and subPathExpr
                        rule: oldSelf.hasValue() && self == oldSelf.value() || (!((has(self.subPath) && size(self.subPath) > 0) && (has(self.subPathExpr) && size(self.subPathExpr) > 0)))
                        optionalOldSelf: true
                      - message: recursiveReadOnly needs readOnly, and no mountPropagation
                        rule: oldSelf.hasValue() && self == oldSelf.value() || (!has(self.recursiveReadOnly) || self.recursiveReadOnly == 'Disabled' || (has(self.readOnly) && self.readOnly) && (!has(self.mountPropagation) || self.mountPropagation == 'None'))
                        optionalOldSelf: true
                  description: Where the container sees the volumes.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - mountPath
                readinessProbe:
                  type: object
                  properties:
                    exec:
                      type: object
                      required:
                        - command
                      properties:
                        command:
                          type: array
                          minItems: 1
                          maxItems: 256
                          items:
                            type: string
                            maxLength: 131072
                          description: The program and its arguments. No shell is used.
                      description: Passes if a command in the container exits with 0.
                    httpGet:
                      type: object
                      required:
                        - port
                      properties:
                        port:
                          minLength: 1
                          maxLength: 15
                          pattern: ^(([a-z0-9]+-)*[0-9]*[a-z][a-z0-9]*(-[a-z0-9]+)*)$
                          description: The container's port, by number or name.
                          minimum: 1
                          maximum: 65535
                          anyOf:
                            - type: integer
                            - type: string
                          x-kubernetes-int-or-string: true
                        host:
                          type: string
                          maxLength: 4096
                          description: The host to connect to; the pod's address if unset.
                        path:
                          type: string
                          maxLength: 4096
                          description: The path to request.
                        scheme:
                          type: string
                          enum:
                            - HTTP
                            - HTTPS
                          description: HTTP if unset.
                        httpHeaders:
                          type: array
                          maxItems: 256
                          items:
                            type: object
                            required:
                              - name
                              - value
                            properties:
                              name:
                                type: string
                                minLength: 1
                                maxLength: 4096
                                pattern: ^([\-A-Za-z0-9]+)$
                                description: The header's name.
                              value:
                                type: string
                                maxLength: 16384
                                description: Its value.
                          description: Headers to send.
                      description: Passes if a GET request gets a status from 200 to 399.
                    tcpSocket:
                      type: object
                      required:
                        - port
                      properties:
                        port:
                          minLength: 1
                          maxLength: 15
                          pattern: ^(([a-z0-9]+-)*[0-9]*[a-z][a-z0-9]*(-[a-z0-9]+)*)$
                          description: The container's port, by number or name.
                          minimum: 1
                          maximum: 65535
                          anyOf:
                            - type: integer
                            - type: string
                          x-kubernetes-int-or-string: true
                        host:
                          type: string
                          maxLength: 4096
                          description: The host to connect to; the pod's address if unset.
                      description: Passes if a TCP connection opens.
                    grpc:
                      type: object
                      required:
                        - port
                      properties:
                        port:
                          type: integer
                          format: int32
                          minimum: 1
                          maximum: 65535
                          description: The container's port.
                        service:
                          type: string
                          maxLength: 4096
                          description: The service to ask about.
                      description: Passes if the gRPC health service says so.
                    initialDelaySeconds:
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 2147483647
                      description: How long after the container starts to begin.
                    periodSeconds:
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 2147483647
                      description: The time between checks; 10 if unset.
                    timeoutSeconds:
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 2147483647
                      description: How long one check may take; 1 if unset.
                    successThreshold:
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 2147483647
                      description: Passes in a row that end a failure; 1 if unset.
                    failureThreshold:
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 2147483647
                      description: Failed checks in a row that make a failure; 3 if unset.
                    terminationGracePeriodSeconds:
                      type: integer
                      format: int64
                      minimum: 1
                      description: How long a failed container gets to stop; the pod's grace period if unset.
                  description: When a pod takes traffic. By default, once its port accepts a connection.
                  x-kubernetes-validations:
                    - message: needs exactly one of exec, httpGet, tcpSocket, grpc
                      rule: oldSelf.hasValue() && self == oldSelf.value() || ([has(self.exec), has(self.httpGet), has(self.tcpSocket), has(self.grpc)].exists_one(isSet, isSet))
                      optionalOldSelf: true
                    - message: takes no terminationGracePeriodSeconds
                      rule: oldSelf.hasValue() && self == oldSelf.value() || (!has(self.terminationGracePeriodSeconds))
                      optionalOldSelf: true
                livenessProbe:
                  type: object
                  properties:
                    exec:
                      type: object
                      required:
                        - command
                      properties:
                        command:
                          type: array
                          minItems: 1
                          maxItems: 256
                          items:
                            type: string
                            maxLength: 131072
                          description: The program and its arguments. No shell is used.
                      description: Passes if a command in the container exits with 0.
                    httpGet:
                      type: object
                      required:
                        - port
                      properties:
                        port:
                          minLength: 1
                          maxLength: 15
                          pattern: ^(([a-z0-9]+-)*[0-9]*[a-z][a-z0-9]*(-[a-z0-9]+)*)$
                          description: The container's port, by number or name.
                          minimum: 1
                          maximum: 65535
                          anyOf:
                            - type: integer
                            - type: string
                          x-kubernetes-int-or-string: true
                        host:
                          type: string
                          maxLength: 4096
                          description: The host to connect to; the pod's address if unset.
                        path:
                          type: string
                          maxLength: 4096
                          description: The path to request.
                        scheme:
                          type: string
                          enum:
                            - HTTP
                            - HTTPS
                          description: HTTP if unset.
                        httpHeaders:
                          type: array
                          maxItems: 256
                          items:
                            type: object
                            required:
                              - name
                              - value
                            properties:
                              name:
                                type: string
                                minLength: 1
                                maxLength: 4096
                                pattern: ^([\-A-Za-z0-9]+)$
                                description: The header's name.
                              value:
                                type: string
                                maxLength: 16384
                                description: Its value.
                          description: Headers to send.
                      description: Passes if a GET request gets a status from 200 to 399.
                    tcpSocket:
                      type: object
                      required:
                        - port
                      properties:
                        port:
                          minLength: 1
                          maxLength: 15
                          pattern: ^(([a-z0-9]+-)*[0-9]*[a-z][a-z0-9]*(-[a-z0-9]+)*)$
                          description: The container's port, by number or name.
                          minimum: 1
                          maximum: 65535
                          anyOf:
                            - type: integer
                            - type: string
                          x-kubernetes-int-or-string: true
                        host:
                          type: string
                          maxLength: 4096
                          description: The host to connect to; the pod's address if unset.
                      description: Passes if a TCP connection opens.
                    grpc:
                      type: object
                      required:
                        - port
                      properties:
                        port:
                          type: integer
                          format: int32
                          minimum: 1
                          maximum: 65535
                          description: The container's port.
                        service:
                          type: string
                          maxLength: 4096
                          description: The service to ask about.
                      description: Passes if the gRPC health service says so.
                    initialDelaySeconds:
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 2147483647
                      description: How long after the container starts to begin.
                    periodSeconds:
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 2147483647
                      description: The time between checks; 10 if unset.
                    timeoutSeconds:
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 2147483647
                      description: How long one check may take; 1 if unset.
                    successThreshold:
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 2147483647
                      description: Passes in a row that end a failure; 1 if unset.
                    failureThreshold:
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 2147483647
                      description: Failed checks in a row that make a failure; 3 if unset.
                    terminationGracePeriodSeconds:
                      type: integer
                      format: int64
                      minimum: 1
                      description: How long a failed container gets to stop; the pod's grace period if unset.
                  description: When the container is restarted. None by default.
                  x-kubernetes-validations:
                    - message: needs exactly one of exec, httpGet, tcpSocket, grpc
                      rule: oldSelf.hasValue() && self == oldSelf.value() || ([has(self.exec), has(self.httpGet), has(self.tcpSocket), has(self.grpc)].exists_one(isSet, isSet))
                      optionalOldSelf: true
                    - message: successThreshold must be 1
                      rule: oldSelf.hasValue() && self == oldSelf.value() || (!has(self.successThreshold) || self.successThreshold <= 1)
                      optionalOldSelf: true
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
                  description: The container's privileges.
                  x-kubernetes-validations:
                    - message: allowPrivilegeEscalation cannot be false with privileged or CAP_SYS_ADMIN
                      rule: oldSelf.hasValue() && self == oldSelf.value() || (!has(self.allowPrivilegeEscalation) || self.allowPrivilegeEscalation || !((has(self.privileged) && self.privileged) || has(self.capabilities) && has(self.capabilities.add) && 'CAP_SYS_ADMIN' in self.capabilities.add))
                      optionalOldSelf: true
                    - message: procMount cannot be Unmasked, because the pod has no user namespace
                      rule: oldSelf.hasValue() && self == oldSelf.value() || (!has(self.procMount) || self.procMount == 'Default')
                      optionalOldSelf: true
                podSecurityContext:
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
                    fsGroup:
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 2147483647
                      description: A group that owns the pod's volumes, and that its processes join.
                    fsGroupChangePolicy:
                      type: string
                      enum:
                        - Always
                        - OnRootMismatch
                      description: When a volume's files are given to fsGroup.
                    supplementalGroups:
                      type: array
                      maxItems: 256
                      items:
                        type: integer
                        format: int32
                        minimum: 0
                        maximum: 2147483647
                      description: More groups for the processes to join.
                    supplementalGroupsPolicy:
                      type: string
                      enum:
                        - Merge
                        - Strict
                      description: Whether the groups in the image are joined too.
                    seLinuxChangePolicy:
                      type: string
                      enum:
                        - MountOption
                        - Recursive
                      description: How volumes get their SELinux label.
                    sysctls:
                      type: array
                      maxItems: 64
                      items:
                        type: object
                        required:
                          - name
                          - value
                        properties:
                          name:
                            type: string
                            minLength: 1
                            maxLength: 253
                            pattern: ^(([a-z0-9]([\-_a-z0-9]*[a-z0-9])?[./])*[a-z0-9]([\-_a-z0-9]*[a-z0-9])?)$
                            description: The parameter's name.
                          value:
                            type: string
                            maxLength: 4096
                            description: Its value.
                      description: Kernel parameters to set for the pod.
                      x-kubernetes-validations:
                        - message: must not set a parameter twice
                          rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(one, self.exists_one(other, other.name == one.name)))
                          optionalOldSelf: true
                  description: The pod's user, groups and seccomp profile.
                serviceAccountName:
                  type: string
                  maxLength: 253
                  pattern: ^[a-z0-9]([\-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([\-a-z0-9]*[a-z0-9])?)*$
                  description: The ServiceAccount that the pods run as.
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
                progressDeadlineSeconds:
                  type: integer
                  format: int64
                  minimum: 1
                  maximum: 86400
                  description: How long a rollout may make no progress before the phase is Failed.
                  default: 600
              description: What is asked for.
              x-kubernetes-validations:
                - message: Bidirectional needs securityContext.privileged
                  rule: oldSelf.hasValue() && self == oldSelf.value() || (!has(self.volumeMounts) || self.volumeMounts.all(m, !has(m.mountPropagation) || m.mountPropagation != 'Bidirectional') || has(self.securityContext) && has(self.securityContext.privileged) && self.securityContext.privileged)
                  fieldPath: .volumeMounts
                  optionalOldSelf: true
                - message: each fileKeyRef must name an emptyDir of spec.volumes
                  rule: oldSelf.hasValue() && self == oldSelf.value() || (!has(self.env) || self.env.all(e, !has(e.valueFrom) || !has(e.valueFrom.fileKeyRef) || has(self.volumes) && self.volumes.exists(v, v.name == e.valueFrom.fileKeyRef.volumeName && has(v.emptyDir))))
                  fieldPath: .env
                  optionalOldSelf: true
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
                    - Failed
                    - Paused
                  description: The state in one word.
                message:
                  type: string
                  description: What the phase is waiting for, or why it failed.
                replicas:
                  type: integer
                  format: int64
                  description: How many pods there are.
                availableReplicas:
                  type: integer
                  format: int64
                  description: How many pods can take traffic.
                selector:
                  type: string
                  description: The pods' label selector, for autoscalers.
                deploymentStatus:
                  type: object
                  properties:
                    observedGeneration:
                      type: integer
                      format: int64
                      description: The generation of the Deployment that this describes.
                    replicas:
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 2147483647
                      description: Pods that exist and are not terminating.
                    updatedReplicas:
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 2147483647
                      description: Pods of the current template.
                    readyReplicas:
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 2147483647
                      description: Pods that are ready.
                    availableReplicas:
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 2147483647
                      description: Pods that have been ready for minReadySeconds.
                    unavailableReplicas:
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 2147483647
                      description: Pods that are wanted and not available.
                    terminatingReplicas:
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 2147483647
                      description: Pods that are shutting down.
                    collisionCount:
                      type: integer
                      format: int32
                      minimum: 0
                      maximum: 2147483647
                      description: How often the name of a new ReplicaSet was taken.
                    conditions:
                      type: array
                      items:
                        type: object
                        required:
                          - type
                          - status
                        properties:
                          type:
                            type: string
                            description: Available, Progressing or ReplicaFailure.
                          status:
                            type: string
                            description: True, False or Unknown.
                          reason:
                            type: string
                            description: Why, for programs.
                          message:
                            type: string
                            description: Why, for people.
                          lastTransitionTime:
                            type: string
                            format: date-time
                            description: When the status last changed.
                          lastUpdateTime:
                            type: string
                            format: date-time
                            description: When the condition was last written.
                      description: The state of the Deployment.
                  description: The status of the Deployment.
                serviceStatus:
                  type: object
                  properties:
                    loadBalancer:
                      type: object
                      properties:
                        ingress:
                          type: array
                          items:
                            type: object
                            properties:
                              ip:
                                type: string
                                description: An IP address of the load balancer.
                              hostname:
                                type: string
                                description: A host name of the load balancer.
                              ipMode:
                                type: string
                                description: VIP if traffic arrives addressed to that IP, or Proxy.
                              ports:
                                type: array
                                items:
                                  type: object
                                  required:
                                    - port
                                    - protocol
                                  properties:
                                    port:
                                      type: integer
                                      format: int32
                                      minimum: -2147483648
                                      maximum: 2147483647
                                      description: The port's number.
                                    protocol:
                                      type: string
                                      enum:
                                        - TCP
                                        - UDP
                                        - SCTP
                                      description: Its protocol.
                                    error:
                                      type: string
                                      description: What is wrong with it, if anything.
                                description: The state of each port.
                          description: Where it can be reached.
                      description: The load balancer, if the Service has one.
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
                            description: What the condition is about.
                          status:
                            type: string
                            description: True, False or Unknown.
                          reason:
                            type: string
                            description: Why, for programs.
                          message:
                            type: string
                            description: Why, for people.
                          lastTransitionTime:
                            type: string
                            format: date-time
                            description: When the status last changed.
                          observedGeneration:
                            type: integer
                            format: int64
                            description: The generation of the Service that it was judged for.
                      description: The state of the Service.
                  description: The status of the Service.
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
            - rule: "!has(self.spec.volumeMounts) || has(self.spec.volumes) && self.spec.volumeMounts.all(m, self.spec.volumes.exists(v, v.name == m.name))"
              message: each mount must name one of spec.volumes
              fieldPath: .spec.volumeMounts
