apiVersion: v1
kind: Service
metadata:
  name: {{ include "reviewrank.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "reviewrank.labels" . | nindent 4 }}
  {{- with .Values.service.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "reviewrank.selector" . | nindent 4 }}
  ports:
    - name: grpc
      port: 50051
      targetPort: grpc
      appProtocol: {{ .Values.tls.enabled | ternary "tls" "grpc" }}
    {{- if .Values.http.enabled }}
    - name: http
      port: 8080
      targetPort: http
      appProtocol: {{ .Values.tls.enabled | ternary "https" "http" }}
    {{- end }}
