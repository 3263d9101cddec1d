{{- /* `trimtab manifests` wrote config/chart/templates/manager/manager.yaml. Edit the TypeScript, not this file. */}}
{{- include "application-operator.checks" $ }}
---
apiVersion: "apps/v1"
kind: "Deployment"
metadata:
  name: "application-operator-controller-manager"
  namespace: "{{ $.Release.Namespace }}"
  labels:
    app.kubernetes.io/name: "application-operator"
    control-plane: "controller-manager"
spec:
  replicas: {{ toJson ($.Values.replicas) }}
  selector:
    matchLabels:
      app.kubernetes.io/name: "application-operator"
      control-plane: "controller-manager"
  strategy:
    type: "RollingUpdate"
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  template:
    metadata:
      {{- with merge (dict "app.kubernetes.io/name" "application-operator" "control-plane" "controller-manager") ($.Values.podLabels | default dict) }}
      labels:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with $.Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: "application-operator-controller-manager"
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ toJson ($.Values.terminationGracePeriodSeconds) }}
      {{- with $.Values.podSecurityContext }}
      securityContext:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with $.Values.topologySpreadConstraints }}
      topologySpreadConstraints:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      containers:
        - name: "manager"
          image: {{ toJson (include "application-operator.image" $) }}
          args:
            - "--leader-elect"
{{- range $namespace := $.Values.namespaces | uniq | sortAlpha }}
            - "--namespace={{ $namespace }}"
{{- end }}
            {{- with $.Values.args }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- with include "application-operator.env" $ | fromJsonArray }}
          env:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - name: "metrics"
              containerPort: 8080
            - name: "health"
              containerPort: 8081
          startupProbe:
            httpGet:
              path: "/healthz"
              port: "health"
            timeoutSeconds: 5
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet:
              path: "/healthz"
              port: "health"
            timeoutSeconds: 5
            periodSeconds: 20
            failureThreshold: 3
          readinessProbe:
            httpGet:
              path: "/readyz"
              port: "health"
            timeoutSeconds: 5
            periodSeconds: 5
            failureThreshold: 3
          {{- with $.Values.resources }}
          resources:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - "ALL"
          volumeMounts:
            - name: "tmp"
              mountPath: "/tmp"
            {{- with $.Values.volumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- with $.Values.image.pullPolicy }}
          imagePullPolicy: {{ toJson . }}
          {{- end }}
      volumes:
        - name: "tmp"
          emptyDir:
            sizeLimit: "256Mi"
        {{- with $.Values.volumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- with $.Values.priorityClassName }}
      priorityClassName: {{ toJson . }}
      {{- end }}
      {{- with $.Values.imagePullSecrets }}
      imagePullSecrets:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with $.Values.nodeSelector }}
      nodeSelector:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with $.Values.tolerations }}
      tolerations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with $.Values.affinity }}
      affinity:
        {{- toYaml . | nindent 8 }}
      {{- end }}
