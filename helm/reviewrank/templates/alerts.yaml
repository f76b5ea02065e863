{{- if .Values.alerts.enabled }}
{{- /* The labels that the ServiceMonitor's targets get. */}}
{{- $ours := printf "namespace=%q, job=\"%s-headless\"" .Release.Namespace (include "reviewrank.name" .) }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "reviewrank.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "reviewrank.labels" . | nindent 4 }}
    {{- with .Values.alerts.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  groups:
    - name: reviewrank
      rules:
        - alert: ReviewRankDown
          expr: absent(reviewrank_ready{ {{- $ours }}} == 1)
          for: 5m
          labels:
            severity: critical
            namespace: {{ .Release.Namespace | quote }}
            job: {{ include "reviewrank.name" . }}-headless
          annotations:
            summary: No replica is ready.
        - alert: ReviewRankModelBroken
          expr: max by (namespace, job) (reviewrank_models_broken{ {{- $ours }}}) > 0
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: A model file fails to load, so a new pod will not become ready.
        - alert: ReviewRankCredentialsBroken
          expr: max by (namespace, job) (reviewrank_credentials_broken{ {{- $ours }}}) > 0
          for: 5m
          labels:
            severity: warning
          annotations:
            summary: A renewed certificate or token fails to load, so a new pod will not start.
        - alert: ReviewRankModelsDiffer
          expr: |
            count by (namespace, job) (
              count_values by (namespace, job) ("fingerprint", reviewrank_models_fingerprint{ {{- $ours }}})
            ) > 1
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: Replicas serve different models, so jobs that span them are refused.
        - alert: ReviewRankInternalErrors
          expr: |
            sum by (namespace, job) (
              increase(reviewrank_calls_total{ {{- $ours }}, status="INTERNAL"}[10m])
            ) > 0
          labels:
            severity: warning
          annotations:
            summary: A call failed unexpectedly. The log has its stack.
        - alert: ReviewRankOverloaded
          expr: |
            sum by (namespace, job) (rate(reviewrank_calls_total{ {{- $ours }}, status="UNAVAILABLE"}[5m]))
              / sum by (namespace, job) (rate(reviewrank_calls_total{ {{- $ours }}}[5m])) > 0.05
          for: 10m
          labels:
            severity: warning
          annotations:
            summary: Over 5% of calls are told to try again.
{{- end }}
