{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "reviewrank.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "reviewrank.labels" . | nindent 4 }}
spec:
  podSelector:
    matchLabels:
      {{- include "reviewrank.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- /* A rule with an empty `from` would admit everyone, so an empty list makes no rule. */}}
  ingress:
    {{- $ports := dict "grpc" .Values.networkPolicy.callers "metrics" .Values.networkPolicy.scrapers }}
    {{- if .Values.http.enabled }}
    {{- $_ := set $ports "http" .Values.networkPolicy.callers }}
    {{- end }}
    {{- range $port, $peers := $ports }}
    {{- with $peers }}
    - ports:
        - port: {{ $port }}
      from:
        {{- toYaml . | nindent 8 }}
    {{- end }}
    {{- end }}
  {{- with .Values.networkPolicy.egress }}
  egress:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
