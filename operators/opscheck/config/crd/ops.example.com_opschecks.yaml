# `trimtab manifests` wrote config/crd/ops.example.com_opschecks.yaml. Edit the TypeScript, not this file.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: opschecks.ops.example.com
spec:
  group: ops.example.com
  names:
    kind: OpsCheck
    listKind: OpsCheckList
    plural: opschecks
    singular: opscheck
  scope: Namespaced
  conversion:
    strategy: None
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: Schedule
          type: string
          jsonPath: .spec.schedule
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type=="Ready")].status
        - name: Healthy
          type: string
          jsonPath: .status.conditions[?(@.type=="Healthy")].status
        - name: Last run
          type: date
          jsonPath: .status.lastRun.startedAt
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          type: object
          description: Checks of URLs, ports, certificates and pods, which a CronJob runs on a schedule.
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
            spec:
              type: object
              required:
                - schedule
                - image
                - targets
              properties:
                schedule:
                  type: string
                  maxLength: 256
                  pattern: ^[\x{9}\x{a}\x{c}\x{d} -~]*$
                  description: 'When to run, as for a CronJob: "*/5 * * * *".'
                  x-kubernetes-validations:
                    - rule: self.matches(r'^\s*[^@\s]+(\s+\S+){4}\s*$') || self.matches(r'^@(yearly|annually|monthly|weekly|daily|midnight|hourly|every ([0-9]{1,5}([.][0-9]+)?[hms])+)$')
                      message: must be five cron fields, such as "*/5 * * * *", or a macro such as @hourly; a zone goes in timeZone
                    - rule: "!self.matches(r'^\\s*[^@\\s]+(\\s+\\S+){4}\\s*$') || self.matches(r'(?i)^\\s*(\\S+\\s+){0}([*?]|(0*([0-9]|1[0-9]|2[0-9]|3[0-9]|4[0-9]|5[0-9]))(-(0*([0-9]|1[0-9]|2[0-9]|3[0-9]|4[0-9]|5[0-9])))?)(/0*[1-9][0-9]{0,8})?(,([*?]|(0*([0-9]|1[0-9]|2[0-9]|3[0-9]|4[0-9]|5[0-9]))(-(0*([0-9]|1[0-9]|2[0-9]|3[0-9]|4[0-9]|5[0-9])))?)(/0*[1-9][0-9]{0,8})?)*(\\s|$)')"
                      message: the minute must be *, or values and ranges from 0 to 59, with an optional /STEP above 0
                    - rule: "!self.matches(r'^\\s*[^@\\s]+(\\s+\\S+){4}\\s*$') || self.matches(r'(?i)^\\s*(\\S+\\s+){1}([*?]|(0*([0-9]|1[0-9]|2[0-3]))(-(0*([0-9]|1[0-9]|2[0-3])))?)(/0*[1-9][0-9]{0,8})?(,([*?]|(0*([0-9]|1[0-9]|2[0-3]))(-(0*([0-9]|1[0-9]|2[0-3])))?)(/0*[1-9][0-9]{0,8})?)*(\\s|$)')"
                      message: the hour must be *, or values and ranges from 0 to 23, with an optional /STEP above 0
                    - rule: "!self.matches(r'^\\s*[^@\\s]+(\\s+\\S+){4}\\s*$') || self.matches(r'(?i)^\\s*(\\S+\\s+){2}([*?]|(0*([1-9]|1[0-9]|2[0-9]|3[0-1]))(-(0*([1-9]|1[0-9]|2[0-9]|3[0-1])))?)(/0*[1-9][0-9]{0,8})?(,([*?]|(0*([1-9]|1[0-9]|2[0-9]|3[0-1]))(-(0*([1-9]|1[0-9]|2[0-9]|3[0-1])))?)(/0*[1-9][0-9]{0,8})?)*(\\s|$)')"
                      message: the day of the month must be *, or values and ranges from 1 to 31, with an optional /STEP above 0
                    - rule: "!self.matches(r'^\\s*[^@\\s]+(\\s+\\S+){4}\\s*$') || self.matches(r'(?i)^\\s*(\\S+\\s+){3}([*?]|(0*([1-9]|1[0-2])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(-(0*([1-9]|1[0-2])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))?)(/0*[1-9][0-9]{0,8})?(,([*?]|(0*([1-9]|1[0-2])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(-(0*([1-9]|1[0-2])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))?)(/0*[1-9][0-9]{0,8})?)*(\\s|$)')"
                      message: the month must be *, or values and ranges from 1 to 12, with an optional /STEP above 0
                    - rule: "!self.matches(r'^\\s*[^@\\s]+(\\s+\\S+){4}\\s*$') || self.matches(r'(?i)^\\s*(\\S+\\s+){4}([*?]|(0*([0-6])|sun|mon|tue|wed|thu|fri|sat)(-(0*([0-6])|sun|mon|tue|wed|thu|fri|sat))?)(/0*[1-9][0-9]{0,8})?(,([*?]|(0*([0-6])|sun|mon|tue|wed|thu|fri|sat)(-(0*([0-6])|sun|mon|tue|wed|thu|fri|sat))?)(/0*[1-9][0-9]{0,8})?)*(\\s|$)')"
                      message: the day of the week must be *, or values and ranges from 0 to 6, with an optional /STEP above 0
                    - rule: "!self.matches(r'(?i)\\b((0*(1)|jan|mon)-(0*(0)|sun)|(0*(2)|feb|tue)-(0*([0-1])|jan|sun|mon)|(0*(3)|mar|wed)-(0*([0-2])|jan|feb|sun|mon|tue)|(0*(4)|apr|thu)-(0*([0-3])|jan|feb|mar|sun|mon|tue|wed)|(0*(5)|may|fri)-(0*([0-4])|jan|feb|mar|apr|sun|mon|tue|wed|thu)|(0*(6)|jun|sat)-(0*([0-5])|jan|feb|mar|apr|may|sun|mon|tue|wed|thu|fri)|(0*(7)|jul)-(0*([0-6])|jan|feb|mar|apr|may|jun|sun|mon|tue|wed|thu|fri|sat)|(0*(8)|aug)-(0*([0-7])|jan|feb|mar|apr|may|jun|jul|sun|mon|tue|wed|thu|fri|sat)|(0*(9)|sep)-(0*([0-8])|jan|feb|mar|apr|may|jun|jul|aug|sun|mon|tue|wed|thu|fri|sat)|(0*(10)|oct)-(0*([0-9])|jan|feb|mar|apr|may|jun|jul|aug|sep|sun|mon|tue|wed|thu|fri|sat)|(0*(11)|nov)-(0*([0-9]|10)|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|sun|mon|tue|wed|thu|fri|sat)|(0*(12)|dec)-(0*([0-9]|1[0-1])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|sun|mon|tue|wed|thu|fri|sat)|(0*(13))-(0*([0-9]|1[0-2])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(14))-(0*([0-9]|1[0-3])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(15))-(0*([0-9]|1[0-4])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(16))-(0*([0-9]|1[0-5])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(17))-(0*([0-9]|1[0-6])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(18))-(0*([0-9]|1[0-7])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(19))-(0*([0-9]|1[0-8])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(20))-(0*([0-9]|1[0-9])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(21))-(0*([0-9]|1[0-9]|20)|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(22))-(0*([0-9]|1[0-9]|2[0-1])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(23))-(0*([0-9]|1[0-9]|2[0-2])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(24))-(0*([0-9]|1[0-9]|2[0-3])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(25))-(0*([0-9]|1[0-9]|2[0-4])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(26))-(0*([0-9]|1[0-9]|2[0-5])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(27))-(0*([0-9]|1[0-9]|2[0-6])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(28))-(0*([0-9]|1[0-9]|2[0-7])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(29))-(0*([0-9]|1[0-9]|2[0-8])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(30))-(0*([0-9]|1[0-9]|2[0-9])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(31))-(0*([0-9]|1[0-9]|2[0-9]|30)|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(32))-(0*([0-9]|1[0-9]|2[0-9]|3[0-1])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(33))-(0*([0-9]|1[0-9]|2[0-9]|3[0-2])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(34))-(0*([0-9]|1[0-9]|2[0-9]|3[0-3])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(35))-(0*([0-9]|1[0-9]|2[0-9]|3[0-4])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(36))-(0*([0-9]|1[0-9]|2[0-9]|3[0-5])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(37))-(0*([0-9]|1[0-9]|2[0-9]|3[0-6])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(38))-(0*([0-9]|1[0-9]|2[0-9]|3[0-7])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(39))-(0*([0-9]|1[0-9]|2[0-9]|3[0-8])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(40))-(0*([0-9]|1[0-9]|2[0-9]|3[0-9])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(41))-(0*([0-9]|1[0-9]|2[0-9]|3[0-9]|40)|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(42))-(0*([0-9]|1[0-9]|2[0-9]|3[0-9]|4[0-1])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(43))-(0*([0-9]|1[0-9]|2[0-9]|3[0-9]|4[0-2])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(44))-(0*([0-9]|1[0-9]|2[0-9]|3[0-9]|4[0-3])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(45))-(0*([0-9]|1[0-9]|2[0-9]|3[0-9]|4[0-4])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(46))-(0*([0-9]|1[0-9]|2[0-9]|3[0-9]|4[0-5])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(47))-(0*([0-9]|1[0-9]|2[0-9]|3[0-9]|4[0-6])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(48))-(0*([0-9]|1[0-9]|2[0-9]|3[0-9]|4[0-7])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(49))-(0*([0-9]|1[0-9]|2[0-9]|3[0-9]|4[0-8])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(50))-(0*([0-9]|1[0-9]|2[0-9]|3[0-9]|4[0-9])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(51))-(0*([0-9]|1[0-9]|2[0-9]|3[0-9]|4[0-9]|50)|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(52))-(0*([0-9]|1[0-9]|2[0-9]|3[0-9]|4[0-9]|5[0-1])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(53))-(0*([0-9]|1[0-9]|2[0-9]|3[0-9]|4[0-9]|5[0-2])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(54))-(0*([0-9]|1[0-9]|2[0-9]|3[0-9]|4[0-9]|5[0-3])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(55))-(0*([0-9]|1[0-9]|2[0-9]|3[0-9]|4[0-9]|5[0-4])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(56))-(0*([0-9]|1[0-9]|2[0-9]|3[0-9]|4[0-9]|5[0-5])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(57))-(0*([0-9]|1[0-9]|2[0-9]|3[0-9]|4[0-9]|5[0-6])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(58))-(0*([0-9]|1[0-9]|2[0-9]|3[0-9]|4[0-9]|5[0-7])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)|(0*(59))-(0*([0-9]|1[0-9]|2[0-9]|3[0-9]|4[0-9]|5[0-8])|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat))\\b')"
                      message: a range must not start after its end
                    - message: "@every takes at most 64 characters"
                      rule: oldSelf.hasValue() && self == oldSelf.value() || (!self.startsWith('@every') || size(self) <= 64)
                      optionalOldSelf: true
                timeZone:
                  type: string
                  maxLength: 64
                  pattern: ^[A-Za-z][\-+\w]*(/[A-Za-z][\-+\w]*)*$
                  description: The schedule's time zone. That of the controller manager if left out.
                  x-kubernetes-validations:
                    - rule: self.lowerAscii() != 'local' && timestamp('2000-01-01T00:00:00Z').getHours(self) >= 0
                      message: must be a name from the time zone database, such as Europe/Paris
                suspend:
                  type: boolean
                  description: Starts no new runs.
                  default: false
                image:
                  type: string
                  maxLength: 1024
                  pattern: ^(([a-zA-Z0-9]([a-zA-Z0-9\-]*[a-zA-Z0-9])?(\.[a-zA-Z0-9]([a-zA-Z0-9\-]*[a-zA-Z0-9])?)*|\[[a-fA-F0-9:]+\])(:[0-9]+)?/)?[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*(/[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*)*(:\w[\w.\-]{0,127})?(@[A-Za-z][A-Za-z0-9]*([\-_+.][A-Za-z][A-Za-z0-9]*)*:[0-9a-fA-F]{32,})?$
                  description: An image with node on its PATH, and /app/ops-checker.mjs.
                targets:
                  type: array
                  minItems: 1
                  maxItems: 256
                  items:
                    type: object
                    properties:
                      type:
                        type: string
                        enum:
                          - http
                          - kubernetes_pods
                          - tcp
                          - cert
                        description: "What to check: http, kubernetes_pods, tcp or cert."
                      name:
                        type: string
                        minLength: 1
                        maxLength: 63
                        description: Names the check in results and metrics.
                      timeoutSeconds:
                        type: integer
                        format: int64
                        minimum: 1
                        maximum: 300
                        description: How long the whole check may take. 10 if left out.
                      url:
                        type: string
                        maxLength: 2048
                        pattern: ^https?://[^ /?#]
                        description: "For http: the URL to GET."
                        x-kubernetes-validations:
                          - rule: isURL(self)
                            message: must be a URL
                      expectedStatus:
                        type: integer
                        format: int64
                        minimum: 200
                        maximum: 599
                        description: "For http: the status that passes. Any 2xx if left out."
                      credentialsSecret:
                        type: string
                        maxLength: 253
                        pattern: ^[a-z0-9]([\-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([\-a-z0-9]*[a-z0-9])?)*$
                        description: "For http: a Secret with the keys username and password, or with a bearer token in the key token."
                      headersSecret:
                        type: string
                        maxLength: 253
                        pattern: ^[a-z0-9]([\-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([\-a-z0-9]*[a-z0-9])?)*$
                        description: "For http: a Secret, each key of which is sent as a header."
                      namespace:
                        type: string
                        maxLength: 63
                        pattern: ^[a-z0-9]([\-a-z0-9]*[a-z0-9])?$
                        description: "For kubernetes_pods: where the pods are. Another namespace must opt in."
                      labelSelector:
                        type: string
                        maxLength: 1024
                        description: "For kubernetes_pods: which pods, as for kubectl's --selector."
                      minReady:
                        type: integer
                        format: int64
                        minimum: 0
                        maximum: 100000
                        description: "For kubernetes_pods: how many must be ready."
                      address:
                        type: string
                        maxLength: 260
                        pattern: ^([\-\w.]+|\[[0-9A-Fa-f:.]+\]):([1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5])$
                        description: "For tcp and cert: the HOST:PORT to connect to."
                      minDaysValid:
                        type: integer
                        format: int64
                        minimum: 0
                        maximum: 3650
                        description: "For cert: how many more days the certificate must be valid."
                    required:
                      - type
                      - name
                    x-kubernetes-validations:
                      - rule: has(self.url) || !(self.type == "http")
                        message: url is required when type is http
                        fieldPath: .url
                        reason: FieldValueRequired
                      - rule: '!has(self.url) || self.type == "http"'
                        message: url is only allowed when type is http
                        fieldPath: .url
                        reason: FieldValueForbidden
                      - rule: '!has(self.expectedStatus) || self.type == "http"'
                        message: expectedStatus is only allowed when type is http
                        fieldPath: .expectedStatus
                        reason: FieldValueForbidden
                      - rule: '!has(self.credentialsSecret) || self.type == "http"'
                        message: credentialsSecret is only allowed when type is http
                        fieldPath: .credentialsSecret
                        reason: FieldValueForbidden
                      - rule: '!has(self.headersSecret) || self.type == "http"'
                        message: headersSecret is only allowed when type is http
                        fieldPath: .headersSecret
                        reason: FieldValueForbidden
                      - rule: has(self.__namespace__) || !(self.type == "kubernetes_pods")
                        message: namespace is required when type is kubernetes_pods
                        fieldPath: .namespace
                        reason: FieldValueRequired
                      - rule: '!has(self.__namespace__) || self.type == "kubernetes_pods"'
                        message: namespace is only allowed when type is kubernetes_pods
                        fieldPath: .namespace
                        reason: FieldValueForbidden
                      - rule: has(self.labelSelector) || !(self.type == "kubernetes_pods")
                        message: labelSelector is required when type is kubernetes_pods
                        fieldPath: .labelSelector
                        reason: FieldValueRequired
                      - rule: '!has(self.labelSelector) || self.type == "kubernetes_pods"'
                        message: labelSelector is only allowed when type is kubernetes_pods
                        fieldPath: .labelSelector
                        reason: FieldValueForbidden
                      - rule: has(self.minReady) || !(self.type == "kubernetes_pods")
                        message: minReady is required when type is kubernetes_pods
                        fieldPath: .minReady
                        reason: FieldValueRequired
                      - rule: '!has(self.minReady) || self.type == "kubernetes_pods"'
                        message: minReady is only allowed when type is kubernetes_pods
                        fieldPath: .minReady
                        reason: FieldValueForbidden
                      - rule: has(self.address) || !(self.type == "tcp" || self.type == "cert")
                        message: address is required when type is tcp or cert
                        fieldPath: .address
                        reason: FieldValueRequired
                      - rule: '!has(self.address) || self.type == "tcp" || self.type == "cert"'
                        message: address is only allowed when type is tcp or cert
                        fieldPath: .address
                        reason: FieldValueForbidden
                      - rule: has(self.minDaysValid) || !(self.type == "cert")
                        message: minDaysValid is required when type is cert
                        fieldPath: .minDaysValid
                        reason: FieldValueRequired
                      - rule: '!has(self.minDaysValid) || self.type == "cert"'
                        message: minDaysValid is only allowed when type is cert
                        fieldPath: .minDaysValid
                        reason: FieldValueForbidden
                    description: One check.
                  description: What to check. Names are unique.
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - name
                  x-kubernetes-validations:
                    - message: must be at most 163840 characters long in all
                      rule: oldSelf.hasValue() && self == oldSelf.value() || ([size('%s'.format([dyn(self)]))].all(now, now <= 163840 || oldSelf.hasValue() && [size('%s'.format([dyn(oldSelf.value())]))].all(was, was > 163840 && now <= was + 4096)))
                      optionalOldSelf: true
                concurrency:
                  type: integer
                  format: int64
                  minimum: 1
                  maximum: 500
                  description: How many checks run at once.
                  default: 5
                caBundle:
                  type: string
                  maxLength: 262144
                  description: More certificate authorities to trust, as PEM.
                  x-kubernetes-validations:
                    - message: must be at most 256 KiB
                      rule: oldSelf.hasValue() && self == oldSelf.value() || (size(bytes(self)) <= 262144)
                      optionalOldSelf: true
                    - message: must be PEM text, not base64 or a file's name
                      rule: oldSelf.hasValue() && self == oldSelf.value() || (self == '' || self.contains('-----BEGIN '))
                      optionalOldSelf: true
                activeDeadlineSeconds:
                  type: integer
                  format: int64
                  minimum: 1
                  maximum: 86400
                  description: How long a run may take. By default, 2 minutes to start and enough for every check to time out.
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
                  description: Replaces the container's requests and limits.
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
              description: What is asked for.
              x-kubernetes-validations:
                - message: must be at most 524288 characters long in all
                  rule: oldSelf.hasValue() && self == oldSelf.value() || ([size('%s'.format([dyn(self)]))].all(now, now <= 524288 || oldSelf.hasValue() && [size('%s'.format([dyn(oldSelf.value())]))].all(was, was > 524288 && now <= was + 4096)))
                  optionalOldSelf: true
            status:
              type: object
              properties:
                ready:
                  type: boolean
                  description: Whether the children are in place. The Healthy condition says if the checks pass.
                cronJobName:
                  type: string
                  description: The CronJob that runs the checks.
                message:
                  type: string
                  description: What is in place, or why it is not.
                lastRun:
                  type: object
                  required:
                    - jobName
                    - startedAt
                    - reason
                    - message
                  properties:
                    jobName:
                      type: string
                      description: The Job, which may be gone by now.
                    startedAt:
                      type: string
                      format: date-time
                      pattern: ^(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))T(?:(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z))$
                      allOf:
                        - minItems: 1
                          maxItems: 0
                      description: When the Job was created.
                    reason:
                      type: string
                      description: The outcome in one word.
                    message:
                      type: string
                      description: The outcome in a sentence.
                    total:
                      type: integer
                      format: int64
                      description: How many checks ran. Absent if the run gave no results.
                    failed:
                      type: integer
                      format: int64
                      description: How many of them failed.
                    results:
                      type: array
                      items:
                        type: object
                        required:
                          - name
                          - ok
                          - message
                          - durationMs
                        properties:
                          name:
                            type: string
                            description: The target's name.
                          ok:
                            type: boolean
                            description: Whether it passed.
                          message:
                            type: string
                            description: What the check found.
                          durationMs:
                            type: integer
                            format: int64
                            description: How long it took, in milliseconds.
                      description: Failures first, and as many as fit into the pod's termination message.
                  description: The latest run that has ended.
                stuckRun:
                  type: object
                  required:
                    - reason
                    - message
                  properties:
                    jobName:
                      type: string
                      description: The Job. Absent if it could not be created.
                    reason:
                      type: string
                      description: The outcome in one word.
                    message:
                      type: string
                      description: The outcome in a sentence.
                  description: A later run that cannot start.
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
