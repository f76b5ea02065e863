{{- if and .Values.tls.enabled (not .Values.tls.existingSecret) }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "reviewrank.tlsSecret" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "reviewrank.labels" . | nindent 4 }}
type: kubernetes.io/tls
data:
  {{- with lookup "v1" "Secret" .Release.Namespace (include "reviewrank.tlsSecret" .) }}
  {{- toYaml .data | nindent 2 }}
  {{- else }}
  {{- $name := include "reviewrank.name" . }}
  {{- /* localhost is for kubectl port-forward. */}}
  {{- $names := append .Values.tls.extraNames "localhost" }}
  {{- range $service := list $name (printf "%s-headless" $name) }}
  {{- $full := printf "%s.%s" $service $.Release.Namespace }}
  {{- $names = concat $names (list $service $full (printf "%s.svc" $full) (printf "%s.svc.%s" $full $.Values.clusterDomain)) }}
  {{- end }}
  {{- $authority := genCA (printf "%s CA" $name) 3650 }}
  {{- $issued := genSignedCert $name (list "127.0.0.1") $names 3650 $authority }}
  ca.crt: {{ b64enc $authority.Cert }}
  tls.crt: {{ b64enc $issued.Cert }}
  tls.key: {{ b64enc $issued.Key }}
  {{- end }}
{{- end }}
