{{- if and .Values.token.enabled (not .Values.token.existingSecret) }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "reviewrank.tokenSecret" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "reviewrank.labels" . | nindent 4 }}
data:
  {{- with lookup "v1" "Secret" .Release.Namespace (include "reviewrank.tokenSecret" .) }}
  {{- toYaml .data | nindent 2 }}
  {{- else }}
  token: {{ randAlphaNum 48 | b64enc }}
  {{- end }}
{{- end }}
