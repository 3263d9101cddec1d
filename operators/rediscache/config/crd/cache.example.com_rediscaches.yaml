# `trimtab manifests` wrote config/crd/cache.example.com_rediscaches.yaml. Edit the TypeScript, not this file.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: rediscaches.cache.example.com
spec:
  group: cache.example.com
  names:
    kind: RedisCache
    listKind: RedisCacheList
    plural: rediscaches
    singular: rediscache
  scope: Namespaced
  conversion:
    strategy: None
  versions:
    - name: v1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: Phase
          type: string
          jsonPath: .status.phase
        - name: Master
          type: string
          jsonPath: .status.master
        - name: Replicas
          type: integer
          jsonPath: .status.replicas
        - name: Version
          type: string
          jsonPath: .spec.version
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          type: object
          description: A Redis master and its replicas, with failover and rolling upgrades.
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
                  maxLength: 52
                  pattern: ^[a-z]([\-a-z0-9]*[a-z0-9])?$
            spec:
              type: object
              required:
                - version
              properties:
                version:
                  type: string
                  maxLength: 64
                  pattern: ^\d{1,3}\.\d{1,3}(\.\d{1,3})?(-[\w.\-]+)?$
                  description: "The image's tag: 6.2 or later. It cannot go back to an earlier MAJOR.MINOR."
                  x-kubernetes-validations:
                    - rule: "!self.matches('^0*([0-5][.]|6[.]0*[01]([^0-9]|$))')"
                      message: must be 6.2 or later
                replicas:
                  type: integer
                  format: int64
                  minimum: 1
                  maximum: 15
                  description: How many pods to run, the master included.
                  default: 1
                masterConfig:
                  type: object
                  properties:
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
                      description: CPU and memory. Any pod may become master, so each gets the larger of the two roles' amounts.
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
                    config:
                      type: object
                      additionalProperties:
                        maxLength: 4096
                        minimum: -2147483648
                        maximum: 2147483647
                        anyOf:
                          - type: integer
                          - type: string
                        x-kubernetes-int-or-string: true
                      description: Redis settings for the pods in this role, by their names in redis.conf. Values take no extra quotes.
                      maxProperties: 200
                      x-kubernetes-validations:
                        - rule: size(["aclfile","appenddirname","appendfilename","appendonly","bind","cluster-enabled","daemonize","databases","dbfilename","dir","include","masterauth","masteruser","min-replicas-max-lag","min-replicas-to-write","min-slaves-max-lag","min-slaves-to-write","port","rename-command","repl-backlog-ttl","repl-diskless-load","repl-ping-replica-period","repl-ping-slave-period","replica-announce-ip","replica-announce-port","replica-ignore-maxmemory","replica-read-only","replica-serve-stale-data","replicaof","requirepass","slave-announce-ip","slave-announce-port","slave-ignore-maxmemory","slave-read-only","slave-serve-stale-data","slaveof","syslog-ident","tls-port","tls-replication","user"].filter(key, key in self)) == 0
                          message: has a key that the operator manages
                          messageExpression: "'cannot set %s, which the operator manages'.format([[\"aclfile\",\"appenddirname\",\"appendfilename\",\"appendonly\",\"bind\",\"cluster-enabled\",\"daemonize\",\"databases\",\"dbfilename\",\"dir\",\"include\",\"masterauth\",\"masteruser\",\"min-replicas-max-lag\",\"min-replicas-to-write\",\"min-slaves-max-lag\",\"min-slaves-to-write\",\"port\",\"rename-command\",\"repl-backlog-ttl\",\"repl-diskless-load\",\"repl-ping-replica-period\",\"repl-ping-slave-period\",\"replica-announce-ip\",\"replica-announce-port\",\"replica-ignore-maxmemory\",\"replica-read-only\",\"replica-serve-stale-data\",\"replicaof\",\"requirepass\",\"slave-announce-ip\",\"slave-announce-port\",\"slave-ignore-maxmemory\",\"slave-read-only\",\"slave-serve-stale-data\",\"slaveof\",\"syslog-ident\",\"tls-port\",\"tls-replication\",\"user\"].filter(key, key in self)[0]])"
                        - message: cannot set a key that starts with tls-, which the operator manages. Use spec.tls
                          rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(key, !key.startsWith('tls-')))
                          optionalOldSelf: true
                  description: Settings for the master.
                slaveConfig:
                  type: object
                  properties:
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
                      description: CPU and memory. Any pod may become master, so each gets the larger of the two roles' amounts.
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
                    config:
                      type: object
                      additionalProperties:
                        maxLength: 4096
                        minimum: -2147483648
                        maximum: 2147483647
                        anyOf:
                          - type: integer
                          - type: string
                        x-kubernetes-int-or-string: true
                      description: Redis settings for the pods in this role, by their names in redis.conf. Values take no extra quotes.
                      maxProperties: 200
                      x-kubernetes-validations:
                        - rule: size(["aclfile","appenddirname","appendfilename","appendonly","bind","cluster-enabled","daemonize","databases","dbfilename","dir","include","masterauth","masteruser","min-replicas-max-lag","min-replicas-to-write","min-slaves-max-lag","min-slaves-to-write","port","rename-command","repl-backlog-ttl","repl-diskless-load","repl-ping-replica-period","repl-ping-slave-period","replica-announce-ip","replica-announce-port","replica-ignore-maxmemory","replica-read-only","replica-serve-stale-data","replicaof","requirepass","slave-announce-ip","slave-announce-port","slave-ignore-maxmemory","slave-read-only","slave-serve-stale-data","slaveof","syslog-ident","tls-port","tls-replication","user"].filter(key, key in self)) == 0
                          message: has a key that the operator manages
                          messageExpression: "'cannot set %s, which the operator manages'.format([[\"aclfile\",\"appenddirname\",\"appendfilename\",\"appendonly\",\"bind\",\"cluster-enabled\",\"daemonize\",\"databases\",\"dbfilename\",\"dir\",\"include\",\"masterauth\",\"masteruser\",\"min-replicas-max-lag\",\"min-replicas-to-write\",\"min-slaves-max-lag\",\"min-slaves-to-write\",\"port\",\"rename-command\",\"repl-backlog-ttl\",\"repl-diskless-load\",\"repl-ping-replica-period\",\"repl-ping-slave-period\",\"replica-announce-ip\",\"replica-announce-port\",\"replica-ignore-maxmemory\",\"replica-read-only\",\"replica-serve-stale-data\",\"replicaof\",\"requirepass\",\"slave-announce-ip\",\"slave-announce-port\",\"slave-ignore-maxmemory\",\"slave-read-only\",\"slave-serve-stale-data\",\"slaveof\",\"syslog-ident\",\"tls-port\",\"tls-replication\",\"user\"].filter(key, key in self)[0]])"
                        - message: cannot set a key that starts with tls-, which the operator manages. Use spec.tls
                          rule: oldSelf.hasValue() && self == oldSelf.value() || (self.all(key, !key.startsWith('tls-')))
                          optionalOldSelf: true
                  description: Settings for the replicas.
                persistence:
                  type: object
                  properties:
                    enabled:
                      type: boolean
                      description: Whether each pod keeps an append-only file on a volume. It cannot be changed.
                      default: false
                      x-kubernetes-validations:
                        - rule: self == oldSelf
                          message: is immutable
                    storageClassName:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([\-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([\-a-z0-9]*[a-z0-9])?)*$
                      description: The volumes' StorageClass, if not the cluster's default. It cannot be changed.
                      x-kubernetes-validations:
                        - rule: self == oldSelf
                          message: is immutable
                    capacity:
                      maxLength: 64
                      pattern: ^([+\-]?)(\d+(?:\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+\-]?\d{1,3})?$
                      description: The size of each volume. It can grow, and never shrinks.
                      minimum: 1
                      anyOf:
                        - type: integer
                        - type: string
                      x-kubernetes-int-or-string: true
                      default: 1Gi
                      allOf:
                        - pattern: ^\+?[0.]*[1-9]
                    whenDeleted:
                      type: string
                      enum:
                        - Retain
                        - Delete
                      description: What happens to the volumes when the RedisCache is deleted.
                      default: Retain
                  description: Keeps the data over a restart of every pod.
                  default:
                    enabled: false
                    capacity: 1Gi
                    whenDeleted: Retain
                passwordSecret:
                  type: string
                  maxLength: 253
                  pattern: ^[a-z0-9]([\-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([\-a-z0-9]*[a-z0-9])?)*$
                  description: A Secret whose key password clients must give. Without it, a password is generated.
                tls:
                  type: object
                  properties:
                    secretName:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([\-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([\-a-z0-9]*[a-z0-9])?)*$
                      description: A Secret with tls.crt, tls.key and ca.crt to serve, in place of a certificate that the operator makes.
                    allowPlaintext:
                      type: boolean
                      description: Whether port 6379 takes connections without TLS. The default is true. A change restarts the pods.
                  description: TLS on port 6380, which needs no set-up.
                failoverAfterSeconds:
                  type: integer
                  format: int64
                  minimum: 3
                  maximum: 3600
                  description: How long a master may be out of reach before it is replaced. One that may be busy gets at least 30.
                  default: 5
                imageRepository:
                  type: string
                  maxLength: 255
                  pattern: ^(([a-zA-Z0-9]([a-zA-Z0-9\-]*[a-zA-Z0-9])?(\.[a-zA-Z0-9]([a-zA-Z0-9\-]*[a-zA-Z0-9])?)*|\[[a-fA-F0-9:]+\])(:[0-9]+)?/)?[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*(/[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*)*$
                  description: The image, without its tag. It needs sh, cat, grep, rm, sleep, redis-server and redis-cli.
                  default: redis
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
                  description: Where the pods run. They prefer separate nodes and zones.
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
                    - Terminating
                    - Paused
                  description: The state in one word.
                master:
                  type: string
                  description: The DNS name of the pod that is the master. Absent while none is.
                replicas:
                  type: integer
                  format: int64
                  description: How many pods are the master or in step with it.
                version:
                  type: string
                  description: The latest version that a pod has run, and so the format of the data.
                imageWithoutTls:
                  type: string
                  description: The current image, if its Redis was found to have no TLS.
                highMaxMemory:
                  type: boolean
                  description: "Whether maxmemory defaults to 75% of the limit: the cache never forks, or its data would not fit in less."
                replication:
                  type: object
                  required:
                    - state
                    - since
                    - epoch
                    - members
                    - acks
                  properties:
                    state:
                      type: string
                      enum:
                        - Electing
                        - Promoting
                        - Serving
                        - HandingOver
                      description: Serving, or how far a change of master has come.
                    since:
                      type: string
                      format: date-time
                      pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
                      allOf:
                        - minItems: 1
                          maxItems: 0
                      description: When that state began.
                    epoch:
                      type: integer
                      format: int64
                      description: Rises each time a master is chosen.
                    members:
                      type: integer
                      format: int64
                      description: How many pods, counted from the first, may hold a copy.
                    acks:
                      type: integer
                      format: int64
                      description: The master's min-replicas-to-write. A write that WAIT confirms on so many is kept.
                    pod:
                      type: string
                      description: The pod that was last chosen as master.
                    runId:
                      type: string
                      description: The Redis process that was chosen. A restarted one is not the master.
                    replicationId:
                      type: string
                      description: That master's replication ID.
                    successor:
                      type: string
                      description: The pod that the master is handing over to.
                    busyUntil:
                      type: string
                      format: date-time
                      pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
                      allOf:
                        - minItems: 1
                          maxItems: 0
                      description: The master was seen to be busy, and is not replaced before then.
                  description: The operator's record, from which it resumes after a restart.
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
            - rule: "!has(self.spec.tls) || !has(self.spec.tls.secretName) || !(self.spec.tls.secretName in [self.metadata.name + '-tls', self.metadata.name + '-tls-ca'])"
              message: spec.tls.secretName cannot be NAME-tls or NAME-tls-ca, which the operator writes
            - rule: (has(oldSelf.spec.persistence.storageClassName)) == (has(self.spec.persistence.storageClassName))
              message: is immutable, and cannot be added or removed
              fieldPath: .spec.persistence.storageClassName
              reason: FieldValueForbidden
