# `trimtab manifests` wrote config/crd/db.example.com_databases.yaml. Edit the TypeScript, not this file.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: databases.db.example.com
spec:
  group: db.example.com
  names:
    kind: Database
    listKind: DatabaseList
    plural: databases
    singular: database
    shortNames:
      - db
  scope: Namespaced
  conversion:
    strategy: None
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: Engine
          type: string
          jsonPath: .spec.engine
        - name: Version
          type: string
          jsonPath: .spec.version
        - name: Phase
          type: string
          jsonPath: .status.phase
        - name: Endpoint
          type: string
          jsonPath: .status.endpoint
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          type: object
          description: A PostgreSQL or MySQL database, in the cluster or on AWS RDS, with its users, migrations and backups.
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
                - engine
                - version
                - databaseName
              properties:
                engine:
                  type: string
                  enum:
                    - postgres
                    - mysql
                  description: The kind of server. It cannot be changed.
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: is immutable
                version:
                  type: string
                  maxLength: 4096
                  pattern: ^[1-9]\d?\.(0|[1-9]\d?)$
                  description: The engine's MAJOR.MINOR.
                databaseName:
                  type: string
                  minLength: 1
                  maxLength: 63
                  pattern: ^[^\x{0}- \x{7f}]([^\x{0}-\x{1f}\x{7f}]*[^\x{0}- \x{7f}])?$
                  description: The database that users connect to. It cannot be changed.
                  x-kubernetes-validations:
                    - rule: size(bytes(self)) <= 63
                      message: must be at most 63 bytes
                    - rule: "!self.matches('(?i)^(trimtab(_.*)?|postgres|template[01]|rdsadmin|mysql|sys|(information|performance)_schema)$')"
                      message: is reserved for the engine or the operator
                    - rule: self == oldSelf
                      message: is immutable
                storageGB:
                  type: integer
                  format: int64
                  minimum: 1
                  maximum: 65536
                  description: The size of each volume, in GiB. It can only grow. RDS gives at least 20.
                  x-kubernetes-validations:
                    - rule: self >= oldSelf
                      message: can only grow
                  default: 1
                instanceSize:
                  type: string
                  enum:
                    - small
                    - medium
                    - large
                  description: How much CPU and memory it has.
                  default: small
                parameters:
                  type: object
                  additionalProperties:
                    maxLength: 4096
                    minimum: -2147483648
                    maximum: 2147483647
                    anyOf:
                      - type: integer
                      - type: string
                    x-kubernetes-int-or-string: true
                  description: "In the cluster: the engine's settings, by name. Quote fractions and booleans, as in \"1.1\" and \"on\". A change is applied live, or by an orderly restart."
                  maxProperties: 100
                  x-kubernetes-validations:
                    - rule: "!self.exists(each, !each.matches('^[A-Za-z][A-Za-z0-9_.-]{0,99}$'))"
                      message: an entry is not the name of a parameter
                      messageExpression: "'%s is not the name of a parameter'.format([self.filter(each, !each.matches('^[A-Za-z][A-Za-z0-9_.-]{0,99}$'))[0]])"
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
                  description: "In the cluster: each server's CPU and memory, in place of those of instanceSize."
                  x-kubernetes-validations:
                    - rule: "!has(self.claims)"
                      message: cannot have claims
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
                extensions:
                  type: array
                  maxItems: 50
                  items:
                    type: string
                    maxLength: 63
                    pattern: ^[a-z0-9_][a-z0-9_\-]*$
                  description: PostgreSQL extensions to create in the database. One that leaves the list is not dropped.
                  x-kubernetes-list-type: set
                  x-kubernetes-validations:
                    - rule: "!self.exists(each, each.matches('^((.*_)?pl(perl|python[23]?|tcl|lua)u|plsh|plr|pljava|adminpack|file_fdw|log_fdw|dblink|postgres_fdw|pg_surgery|xml2)$'))"
                      message: an entry is refused, as it reaches beyond the database
                      messageExpression: "'%s is refused, as it reaches beyond the database'.format([self.filter(each, each.matches('^((.*_)?pl(perl|python[23]?|tcl|lua)u|plsh|plr|pljava|adminpack|file_fdw|log_fdw|dblink|postgres_fdw|pg_surgery|xml2)$'))[0]])"
                highAvailability:
                  type: boolean
                  description: Three PostgreSQL pods with failover, or Multi-AZ on RDS. MySQL in the cluster stays one pod.
                  default: true
                users:
                  type: array
                  maxItems: 50
                  items:
                    type: object
                    required:
                      - username
                      - passwordSecret
                    properties:
                      username:
                        type: string
                        minLength: 1
                        maxLength: 63
                        pattern: ^[^\x{0}- \x{7f}]([^\x{0}-\x{1f}\x{7f}]*[^\x{0}- \x{7f}])?$
                        description: The name to log in with. MySQL allows 32 characters.
                        x-kubernetes-validations:
                          - rule: size(bytes(self)) <= 63
                            message: must be at most 63 bytes
                          - rule: "!self.matches('(?i)^(trimtab_.*|pg_.*|rds_.*|rds(repl|top)?admin|mysql[.].*|postgres|root|public|none)$')"
                            message: is reserved for the engine or the operator
                      role:
                        type: string
                        enum:
                          - readonly
                          - readwrite
                          - admin
                        description: readonly reads rows, readwrite also changes them, and admin also makes and drops tables.
                        default: readonly
                      passwordSecret:
                        type: string
                        maxLength: 253
                        pattern: ^[a-z0-9]([\-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([\-a-z0-9]*[a-z0-9])?)*$
                        description: A Secret whose key password is this user's password.
                  description: Who may log in.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - username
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
                      description: Whether clients may connect without TLS. The default is false, or true for data from before the operator had TLS.
                  description: "In the cluster: the certificate, and whether clients must use TLS."
                backup:
                  type: object
                  properties:
                    enabled:
                      type: boolean
                      description: Whether backups are made at intervals, and PostgreSQL's WAL is archived.
                      default: true
                    interval:
                      type: string
                      maxLength: 4096
                      pattern: ^[1-9]\d{0,3}[hd]$
                      description: The time between backups, in hours (6h) or days (7d).
                      default: 24h
                    retentionDays:
                      type: integer
                      format: int64
                      minimum: 1
                      maximum: 30
                      description: How many days back you can restore. The newest backup is always kept.
                      default: 7
                    storagePath:
                      type: string
                      maxLength: 900
                      pattern: ^s3://[a-z0-9][a-z0-9.\-]{1,61}[a-z0-9](/[^\n\r\x{2028}\x{2029}]*)?$
                      description: Where dumps and PostgreSQL's archive go. RDS makes snapshots instead, and needs none.
                    credentialsSecret:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([\-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([\-a-z0-9]*[a-z0-9])?)*$
                      description: A Secret with accessKeyId and secretAccessKey for that path, and optionally endpoint and region.
                  description: Dumps in S3-compatible storage, or snapshots on RDS.
                  default:
                    enabled: true
                    interval: 24h
                    retentionDays: 7
                provider:
                  type: string
                  enum:
                    - in-cluster
                    - aws-rds
                  description: Where it runs, if not where the operator's --default-provider says. It cannot be changed.
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: is immutable
                migrations:
                  type: string
                  maxLength: 253
                  pattern: ^[a-z0-9]([\-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([\-a-z0-9]*[a-z0-9])?)*$
                  description: A ConfigMap of SQL migrations, each run once and in order. They may be plain files, or written for a common migration tool.
                restoreFrom:
                  type: object
                  properties:
                    path:
                      type: string
                      maxLength: 900
                      pattern: ^s3://[a-z0-9][a-z0-9.\-]{1,61}[a-z0-9](/[^\n\r\x{2028}\x{2029}]*)?$
                      description: "In the cluster: a dump, a Database's folder for its newest dump or for time, or an archive for its very end."
                    credentialsSecret:
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([\-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([\-a-z0-9]*[a-z0-9])?)*$
                      description: For that path, if not backup.credentialsSecret.
                    snapshot:
                      type: string
                      minLength: 1
                      maxLength: 255
                      description: "On RDS: a snapshot of a Database in this namespace."
                    database:
                      type: string
                      maxLength: 63
                      pattern: ^[a-z]([\-a-z0-9]*[a-z0-9])?$
                      description: "On RDS: a Database of this namespace, which may be deleted, as of time or else its latest moment."
                    time:
                      type: string
                      format: date-time
                      maxLength: 4096
                      pattern: ^[\-\d]{10}T[:\d]{8}(\.\d{1,9})?(Z|[\-+]([01]\d|2[0-3]):[0-5]\d)$
                      allOf:
                        - minItems: 1
                          maxItems: 0
                      description: The moment to restore, with its offset, as in 2030-01-31T09:30:00Z. It goes with path or database.
                  description: A backup to start from. It is never restored over existing data.
                  x-kubernetes-validations:
                    - rule: "[has(self.path), has(self.snapshot), has(self.database)].exists_one(given, given)"
                      message: needs one of path, snapshot and database
                    - rule: "!has(self.time) || !has(self.snapshot)"
                      message: time goes with path or database, not with snapshot
                deletionPolicy:
                  type: string
                  enum:
                    - Snapshot
                    - Retain
                    - Delete
                  description: On deletion, Snapshot backs the data up and then removes it, Retain leaves it, and Delete removes it.
                  default: Snapshot
                deletionProtection:
                  type: boolean
                  description: While true, deleting the Database waits and removes nothing. The data also survives the deletion of the namespace.
                  default: false
                imageRepository:
                  type: string
                  maxLength: 255
                  pattern: ^(([a-zA-Z0-9]([a-zA-Z0-9\-]*[a-zA-Z0-9])?(\.[a-zA-Z0-9]([a-zA-Z0-9\-]*[a-zA-Z0-9])?)*|\[[a-fA-F0-9:]+\])(:[0-9]+)?/)?[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*(/[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*)*$
                  description: "In the cluster: the image without its tag, if not the engine's name."
                storageClassName:
                  type: string
                  maxLength: 253
                  pattern: ^[a-z0-9]([\-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([\-a-z0-9]*[a-z0-9])?)*$
                  description: "In the cluster: the volumes' StorageClass, if not the default. It cannot be changed."
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: is immutable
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
                  description: Where the pods run. By default they prefer separate nodes and zones.
                rds:
                  type: object
                  properties:
                    parameterGroup:
                      type: string
                      maxLength: 255
                      pattern: ^(default\.[a-z0-9.]+|[A-Za-z](-?[A-Za-z0-9])*)$
                      description: An existing DB parameter group. Without it, an instance keeps its group, also through a restore.
                    extendedSupport:
                      type: boolean
                      description: Whether to pay for RDS Extended Support once the major version's standard support ends, rather than have RDS upgrade it. Without it, a new instance is not enrolled, and an existing one keeps its setting.
                  description: Settings that apply only on AWS RDS.
              description: What is asked for.
              x-kubernetes-validations:
                - rule: "!has(self.tls) || !has(self.provider) || self.provider != 'aws-rds'"
                  message: tls does not apply on RDS, where AWS issues the certificate and rds.parameterGroup can refuse plaintext
                - rule: self.engine != 'mysql' || !has(self.users) || self.users.all(user, size(user.username) <= 32)
                  message: MySQL allows a username of at most 32 characters
                - rule: self.engine != 'mysql' || !has(self.restoreFrom) || !has(self.restoreFrom.time) || !has(self.restoreFrom.path)
                  message: MySQL in the cluster has no point-in-time recovery, so restoreFrom.time cannot go with a path
                - rule: self.engine != 'mysql' || size(self.databaseName) + size(self.databaseName.findAll(r'[_%\\]')) <= 64
                  message: MySQL allows a databaseName of at most 64 characters, counting each _, % and backslash twice
                - rule: self.engine != 'postgres' || !has(self.parameters) || !self.parameters.exists(each, each.lowerAscii().replace('-', '_').matches("^(fsync|full_page_writes|synchronous_.*|wal_sync_method|data_sync_retry|restart_after_crash|zero_damaged_pages|ignore_.*|wal_level|wal_log_hints|wal_receiver_.*|wal_sender_timeout|wal_retrieve_retry_interval|hot_standby|primary_.*|promote_trigger_file|sync_replication_slots|synchronized_standby_slots|max_replication_slots|idle_replication_slot_timeout|max_standby_.*|wal_keep_.*|max_slot_wal_keep_size|archive_.*|recovery_(target|min|end).*|ssl(_.*)?|password_encryption|authentication_timeout|krb_.*|gss_.*|oauth_.*|db_user_namespace|listen_addresses|port|unix_socket_.*|bonjour.*|role|session_authorization|include(_.*)?|.*(_|[.])(file|filename|directory|command|library)|.*_(library|control)_path|log_file_mode|logging_collector|log_destination|(session|local)_preload_libraries|jit_provider|extension_destdir|trimtab[.].*|cluster_name|superuser_reserved_connections|reserved_connections|huge_page.*|.*shared_memory_type|client_encoding|lc_messages|transaction_(isolation|read_only|deferrable)|session_replication_role|default_table_access_method|lo_compat_privileges|track_activities|allow_(system|in_place)_.*|(pre|post)_auth_delay|debug_.*|trace_.*|jit_dump_bitcode|send_abort_.*)$"))
                  message: an entry cannot be in spec.parameters, as the operator relies on it
                  messageExpression: "'%s cannot be in spec.parameters, as the operator relies on it'.format([self.parameters.filter(each, each.lowerAscii().replace('-', '_').matches(\"^(fsync|full_page_writes|synchronous_.*|wal_sync_method|data_sync_retry|restart_after_crash|zero_damaged_pages|ignore_.*|wal_level|wal_log_hints|wal_receiver_.*|wal_sender_timeout|wal_retrieve_retry_interval|hot_standby|primary_.*|promote_trigger_file|sync_replication_slots|synchronized_standby_slots|max_replication_slots|idle_replication_slot_timeout|max_standby_.*|wal_keep_.*|max_slot_wal_keep_size|archive_.*|recovery_(target|min|end).*|ssl(_.*)?|password_encryption|authentication_timeout|krb_.*|gss_.*|oauth_.*|db_user_namespace|listen_addresses|port|unix_socket_.*|bonjour.*|role|session_authorization|include(_.*)?|.*(_|[.])(file|filename|directory|command|library)|.*_(library|control)_path|log_file_mode|logging_collector|log_destination|(session|local)_preload_libraries|jit_provider|extension_destdir|trimtab[.].*|cluster_name|superuser_reserved_connections|reserved_connections|huge_page.*|.*shared_memory_type|client_encoding|lc_messages|transaction_(isolation|read_only|deferrable)|session_replication_role|default_table_access_method|lo_compat_privileges|track_activities|allow_(system|in_place)_.*|(pre|post)_auth_delay|debug_.*|trace_.*|jit_dump_bitcode|send_abort_.*)$\"))[0]])"
                - rule: "self.engine != 'postgres' || !has(self.resources) || (has(self.resources.limits) && 'memory' in self.resources.limits ? (type(self.resources.limits['memory']) == int ? quantity('0').add(int(self.resources.limits['memory'])) : quantity(self.resources.limits['memory'])).compareTo(quantity('256Mi')) >= 0 : !(has(self.resources.requests) && 'memory' in self.resources.requests) || (type(self.resources.requests['memory']) == int ? quantity('0').add(int(self.resources.requests['memory'])) : quantity(self.resources.requests['memory'])).compareTo(quantity('256Mi')) >= 0)"
                  message: spec.resources must give postgres at least 256Mi of memory
                - rule: self.engine != 'mysql' || !has(self.parameters) || !self.parameters.exists(each, each.lowerAscii().replace('-', '_').matches("^((loose|skip|enable|disable|maximum)_.*|innodb_(flush_log_at_.*|flush_method|doublewrite.*|force_.*|fast_shutdown|checksum_algorithm|log_checksums)|default_storage_engine|disabled_storage_engines|(log_bin|binlog|relay_log|gtid|replica|slave|master|source|rpl|group_replication).*|sync_binlog|(admin|ssl|tls|mysqlx|keyring|password|caching_sha2|sha256).*|.*_(password|authentication).*|authentication_.*|require_secure_transport|auto_generate_certs|mandatory_roles|partial_revokes|bind_address|port|socket|.*encrypt.*|.*(dir|directory|directories|_file|_path|_filename)|init.*|(early_)?plugin.*|secure_file_priv|log_(error|error_services|raw|tc|isam)|allow_suspicious_udfs|chroot|user|daemonize|(no_)?defaults.*|print_defaults|persist.*|help|verbose|version|validate_config|upgrade|(super_|innodb_|transaction_)?read_only|offline_mode|completion_type|max_user_connections|lower_case_table_names|innodb_(page_size|dedicated_server)|large_pages|memlock|ansi|thread_handling|show_gipk_.*|character_set_client_handshake)$"))
                  message: an entry cannot be in spec.parameters, as the operator relies on it
                  messageExpression: "'%s cannot be in spec.parameters, as the operator relies on it'.format([self.parameters.filter(each, each.lowerAscii().replace('-', '_').matches(\"^((loose|skip|enable|disable|maximum)_.*|innodb_(flush_log_at_.*|flush_method|doublewrite.*|force_.*|fast_shutdown|checksum_algorithm|log_checksums)|default_storage_engine|disabled_storage_engines|(log_bin|binlog|relay_log|gtid|replica|slave|master|source|rpl|group_replication).*|sync_binlog|(admin|ssl|tls|mysqlx|keyring|password|caching_sha2|sha256).*|.*_(password|authentication).*|authentication_.*|require_secure_transport|auto_generate_certs|mandatory_roles|partial_revokes|bind_address|port|socket|.*encrypt.*|.*(dir|directory|directories|_file|_path|_filename)|init.*|(early_)?plugin.*|secure_file_priv|log_(error|error_services|raw|tc|isam)|allow_suspicious_udfs|chroot|user|daemonize|(no_)?defaults.*|print_defaults|persist.*|help|verbose|version|validate_config|upgrade|(super_|innodb_|transaction_)?read_only|offline_mode|completion_type|max_user_connections|lower_case_table_names|innodb_(page_size|dedicated_server)|large_pages|memlock|ansi|thread_handling|show_gipk_.*|character_set_client_handshake)$\"))[0]])"
                - rule: "self.engine != 'mysql' || !has(self.resources) || (has(self.resources.limits) && 'memory' in self.resources.limits ? (type(self.resources.limits['memory']) == int ? quantity('0').add(int(self.resources.limits['memory'])) : quantity(self.resources.limits['memory'])).compareTo(quantity('512Mi')) >= 0 : !(has(self.resources.requests) && 'memory' in self.resources.requests) || (type(self.resources.requests['memory']) == int ? quantity('0').add(int(self.resources.requests['memory'])) : quantity(self.resources.requests['memory'])).compareTo(quantity('512Mi')) >= 0)"
                  message: spec.resources must give mysql at least 512Mi of memory
                - rule: self.engine == 'postgres' || !has(self.extensions) || size(self.extensions) == 0
                  message: spec.extensions is only for PostgreSQL
                - rule: "!has(self.provider) || self.provider != 'aws-rds' || !has(self.parameters)"
                  message: On RDS, put spec.parameters into a DB parameter group, and name that in spec.rds.parameterGroup
                - rule: "!has(self.provider) || self.provider != 'aws-rds' || !has(self.resources)"
                  message: On RDS, set spec.instanceSize in place of spec.resources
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
                    - Provisioning
                    - Running
                    - Failed
                    - Deleting
                    - Paused
                  description: The state in one word.
                provider:
                  type: string
                  enum:
                    - in-cluster
                    - aws-rds
                  description: Where it runs.
                endpoint:
                  type: string
                  description: The host that clients connect to.
                port:
                  type: integer
                  format: int64
                  description: The port that clients connect to.
                storageUsed:
                  type: string
                  description: The size of the tables and indexes, as the server reports it.
                lastBackup:
                  type: string
                  format: date-time
                  pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
                  allOf:
                    - minItems: 1
                      maxItems: 0
                  description: The time of the data in the newest complete backup.
                lastBackupLocation:
                  type: string
                  description: That backup's path or snapshot, for restoreFrom.
                recoveryWindow:
                  type: object
                  required:
                    - from
                    - to
                  properties:
                    from:
                      type: string
                      format: date-time
                      pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
                      allOf:
                        - minItems: 1
                          maxItems: 0
                      description: The earliest moment.
                    to:
                      type: string
                      format: date-time
                      pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
                      allOf:
                        - minItems: 1
                          maxItems: 0
                      description: The latest moment that is known to be stored.
                    path:
                      type: string
                      description: "In the cluster: the archive, for restoreFrom.path."
                  description: The moments that restoreFrom.time can name.
                lastMigration:
                  type: string
                  description: The last file of spec.migrations that has run.
                users:
                  type: array
                  items:
                    type: object
                    required:
                      - username
                      - secret
                    properties:
                      username:
                        type: string
                        description: The user's name.
                      secret:
                        type: string
                        description: The Secret with all that this user needs to connect.
                  description: The users who can log in.
                replication:
                  type: object
                  required:
                    - state
                    - since
                    - members
                    - timeline
                    - synchronous
                  properties:
                    state:
                      type: string
                      enum:
                        - Creating
                        - Serving
                        - Electing
                        - Promoting
                      description: What the operator is doing about the primary.
                    since:
                      type: string
                      format: date-time
                      pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
                      allOf:
                        - minItems: 1
                          maxItems: 0
                      description: When that state began.
                    members:
                      type: integer
                      format: int64
                      description: How many pods take part.
                    pod:
                      type: string
                      description: The pod that was last chosen as primary.
                    timeline:
                      type: integer
                      format: int64
                      description: The PostgreSQL timeline that it was given, or 0 if none is known.
                    synchronous:
                      type: boolean
                      description: Whether a standby has every acknowledged commit, and so may take over.
                    catchUpTo:
                      type: string
                      description: The WAL position that a standby must reach before that is so.
                    silentSince:
                      type: string
                      format: date-time
                      pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
                      allOf:
                        - minItems: 1
                          maxItems: 0
                      description: When the primary stopped answering.
                    forced:
                      type: boolean
                      description: Whether the primary may lack acknowledged commits, so that other data is set aside.
                    surplus:
                      type: array
                      items:
                        type: string
                      description: Former standbys whose claims are to be deleted.
                    systemId:
                      type: string
                      description: PostgreSQL's identifier of the data.
                    version:
                      type: string
                      description: The version that the data was last run with.
                    restarting:
                      type: boolean
                      description: Whether the operator has itself restarted the primary.
                    switchover:
                      type: object
                      required:
                        - request
                        - since
                        - state
                        - reason
                        - message
                      properties:
                        request:
                          type: string
                          description: The value of the annotation db.example.com/switchover.
                        since:
                          type: string
                          format: date-time
                          pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
                          allOf:
                            - minItems: 1
                              maxItems: 0
                          description: When the operator first saw it.
                        state:
                          type: string
                          enum:
                            - Waiting
                            - UnderWay
                            - Done
                            - Refused
                          description: What has come of it.
                        target:
                          type: string
                          description: The pod that was picked to take over.
                        reason:
                          type: string
                          description: The reason of the condition SwitchedOver.
                        message:
                          type: string
                          description: The message of that condition.
                      description: The switchover that the annotation asks for.
                    pastSwitchovers:
                      type: array
                      items:
                        type: string
                      description: The last requests with an id, which are not repeated.
                    switchovers:
                      type: integer
                      format: int64
                      description: How many switchovers have been made.
                    failovers:
                      type: integer
                      format: int64
                      description: How many times a primary has been lost and replaced.
                    lastFailover:
                      type: string
                      format: date-time
                      pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
                      allOf:
                        - minItems: 1
                          maxItems: 0
                      description: When the last of those ended.
                  description: "In the cluster: the operator's record of which pod is the primary."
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
            - rule: (has(oldSelf.spec.provider)) == (has(self.spec.provider))
              message: is immutable, and cannot be added or removed
              fieldPath: .spec.provider
              reason: FieldValueForbidden
            - rule: (has(oldSelf.spec.storageClassName)) == (has(self.spec.storageClassName))
              message: is immutable, and cannot be added or removed
              fieldPath: .spec.storageClassName
              reason: FieldValueForbidden
