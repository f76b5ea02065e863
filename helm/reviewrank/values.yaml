image:
  # No image is published: build the Dockerfile and push it to your own registry.
  repository: localhost/reviewrank
  # Default: the chart's appVersion. A digest takes the tag's place.
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Not used while the autoscaler is on.
replicas: 2

tls:
  enabled: true
  # A Secret with tls.crt and tls.key. Default: the chart makes one, and keeps it over upgrades.
  existingSecret: ""
  # Names for the chart's certificate beyond the Services' own. They count when it is first made.
  extraNames: []
  # A Secret with ca.crt. Callers then need a certificate from that authority.
  clientCASecret: ""

token:
  enabled: true
  # A Secret with the key "token", one token a line. Default: as for TLS.
  existingSecret: ""

# Lets TLS or authentication be turned off, as behind a mesh that does both.
allowInsecure: false

models:
  # Any volume source, such as {persistentVolumeClaim: {claimName: models}}. It is read-only.
  # Every replica mounts it, on any node, so a claim must be ReadOnlyMany or ReadWriteMany. With
  # ReadWriteOnce, a pod on a second node never starts, and a rolling update can hang.
  volume: {}
  # Also load NAME.joblib files, which can run any code.
  trustJoblib: false

# Names or folders. The image must hold them; one built with ENCODER offers that by itself.
encoders: []

# The server's --max-* options: `rows` is --max-rows. Its memory budget follows resources.limits.
limits: {}

# The same calls as JSON, on port 8080 of both Services, with the same TLS and tokens.
http:
  enabled: false

logLevel: info
# "[::]" in a cluster that has only IPv6.
listenHost: 0.0.0.0
clusterDomain: cluster.local

shutdown:
  # Unready but still serving, while the pod leaves the Services. Keep it above the time for which
  # the cluster's DNS caches an answer, commonly 30 s, so that clients find the pod's successor.
  drainSeconds: 35
  # Then the longest wait for calls under way.
  graceSeconds: 120

resources:
  requests:
    cpu: "1"
    memory: 6Gi
  limits:
    cpu: "4"
    memory: 6Gi

service:
  type: ClusterIP
  annotations: {}

disruptionBudget:
  enabled: true
  maxUnavailable: 1

networkPolicy:
  enabled: true
  # Who may call: the pods of this namespace.
  callers:
    - podSelector: {}
  # Who may read the metrics: the pods of any namespace.
  scrapers:
    - namespaceSelector: {}
  # The server opens no connections. A mesh's sidecar needs rules here.
  egress: []

autoscaler:
  enabled: false
  minReplicas: 2
  maxReplicas: 10
  cpuPercent: 70

# These two need the Prometheus Operator. `labels` are those that it selects by.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
alerts:
  enabled: false
  labels: {}

# A ConfigMap for Grafana's sidecar.
dashboard:
  enabled: false
  labels:
    grafana_dashboard: "1"

env: []
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
