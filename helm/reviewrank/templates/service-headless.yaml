# Its name resolves to every ready pod, so that a client can spread one job over all of them.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "reviewrank.name" . }}-headless
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "reviewrank.labels" . | nindent 4 }}
    app.kubernetes.io/component: headless
spec:
  clusterIP: None
  selector:
    {{- include "reviewrank.selector" . | nindent 4 }}
  ports:
    - name: grpc
      port: 50051
      targetPort: grpc
      appProtocol: {{ .Values.tls.enabled | ternary "tls" "grpc" }}
    - name: metrics
      port: 9464
      targetPort: metrics
    {{- if .Values.http.enabled }}
    - name: http
      port: 8080
      targetPort: http
      appProtocol: {{ .Values.tls.enabled | ternary "https" "http" }}
    {{- end }}
