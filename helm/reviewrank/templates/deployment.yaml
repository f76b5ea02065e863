{{- $guarded := and .Values.tls.enabled (or .Values.token.enabled .Values.tls.clientCASecret) }}
{{- if not (or $guarded .Values.allowInsecure) }}
{{- fail "the server needs tls.enabled, with token.enabled or tls.clientCASecret. Behind a mesh that does both, set allowInsecure" }}
{{- end }}
{{- if and .Values.tls.clientCASecret (not .Values.tls.enabled) }}
{{- fail "tls.clientCASecret needs tls.enabled" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "reviewrank.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "reviewrank.labels" . | nindent 4 }}
spec:
  {{- if not .Values.autoscaler.enabled }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 25%
  selector:
    matchLabels:
      {{- include "reviewrank.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "reviewrank.labels" . | nindent 8 }}
        {{- with .Values.podLabels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      automountServiceAccountToken: false
      # Service links would add variables that begin with REVIEWRANK_.
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add .Values.shutdown.drainSeconds .Values.shutdown.graceSeconds 10 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "reviewrank.selector" . | nindent 14 }}
      {{- range $field, $value := pick .Values "nodeSelector" "tolerations" "affinity" | merge (dict "imagePullSecrets" .Values.image.pullSecrets) }}
      {{- with $value }}
      {{ $field }}:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
      containers:
        - name: server
          {{- with .Values.image }}
          image: {{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}
          imagePullPolicy: {{ .pullPolicy }}
          {{- end }}
          args:
            - serve
            - --listen={{ .Values.listenHost }}:50051
            - --metrics-listen={{ .Values.listenHost }}:9464
            {{- if .Values.http.enabled }}
            - --http-listen={{ .Values.listenHost }}:8080
            {{- end }}
            - --log-level={{ .Values.logLevel }}
            - --drain-seconds={{ .Values.shutdown.drainSeconds }}
            - --grace-seconds={{ .Values.shutdown.graceSeconds }}
            {{- if .Values.tls.enabled }}
            - --tls-cert=/etc/reviewrank/tls/tls.crt
            - --tls-key=/etc/reviewrank/tls/tls.key
            {{- end }}
            {{- if .Values.tls.clientCASecret }}
            - --tls-client-ca=/etc/reviewrank/client-ca/ca.crt
            {{- end }}
            {{- if .Values.token.enabled }}
            - --token-file=/etc/reviewrank/token/token
            {{- end }}
            {{- if .Values.allowInsecure }}
            - --allow-insecure
            {{- end }}
            {{- if .Values.models.volume }}
            - --models=/models
            {{- end }}
            {{- if .Values.models.trustJoblib }}
            - --trust-joblib
            {{- end }}
            {{- range .Values.encoders }}
            - {{ printf "--encoder=%s" . | quote }}
            {{- end }}
            {{- range $name, $limit := .Values.limits }}
            - --max-{{ kebabcase $name }}={{ int64 $limit }}
            {{- end }}
          {{- with .Values.env }}
          env:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - name: grpc
              containerPort: 50051
            - name: metrics
              containerPort: 9464
            {{- if .Values.http.enabled }}
            - name: http
              containerPort: 8080
            {{- end }}
          # Liveness does not wait for the models: a restart would not mend a broken file.
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 10
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 3
            timeoutSeconds: 5
            failureThreshold: 3
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- if .Values.tls.enabled }}
            - {name: tls, mountPath: /etc/reviewrank/tls, readOnly: true}
            {{- end }}
            {{- if .Values.tls.clientCASecret }}
            - {name: client-ca, mountPath: /etc/reviewrank/client-ca, readOnly: true}
            {{- end }}
            {{- if .Values.token.enabled }}
            - {name: token, mountPath: /etc/reviewrank/token, readOnly: true}
            {{- end }}
            {{- if .Values.models.volume }}
            - {name: models, mountPath: /models, readOnly: true}
            {{- end }}
      volumes:
        # For users' own estimators. The server writes nothing.
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}
        {{- if .Values.tls.enabled }}
        - name: tls
          secret: {secretName: {{ include "reviewrank.tlsSecret" . | quote }}, defaultMode: 0440}
        {{- end }}
        {{- with .Values.tls.clientCASecret }}
        # An authority's Secret may hold its key as well.
        - name: client-ca
          secret: {secretName: {{ quote . }}, items: [{key: ca.crt, path: ca.crt}]}
        {{- end }}
        {{- if .Values.token.enabled }}
        - name: token
          secret: {secretName: {{ include "reviewrank.tokenSecret" . | quote }}, defaultMode: 0440}
        {{- end }}
        {{- with .Values.models.volume }}
        - name: models
          {{- toYaml . | nindent 10 }}
        {{- end }}
