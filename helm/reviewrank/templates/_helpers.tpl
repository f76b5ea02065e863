{{/* Short enough that "-headless" still fits a DNS label. */}}
{{- define "reviewrank.name" -}}
{{- $name := contains .Chart.Name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) -}}
{{- $name | trunc 54 | trimSuffix "-" -}}
{{- end }}

{{- define "reviewrank.selector" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "reviewrank.labels" -}}
{{ include "reviewrank.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "reviewrank.tlsSecret" -}}
{{- .Values.tls.existingSecret | default (printf "%s-tls" (include "reviewrank.name" .)) -}}
{{- end }}

{{- define "reviewrank.tokenSecret" -}}
{{- .Values.token.existingSecret | default (printf "%s-token" (include "reviewrank.name" .)) -}}
{{- end }}
