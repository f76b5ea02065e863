# For `promtool test rules`. Each alert is quiet at first, then fires.
rule_files: [rules.yaml]
tests:
  - name: one ready replica is enough
    interval: 1m
    input_series:
      - series: 'reviewrank_ready{namespace="legal", job="x-reviewrank-headless", pod="a"}'
        values: 0x40
      - series: 'reviewrank_ready{namespace="legal", job="x-reviewrank-headless", pod="b"}'
        values: 1x20 0x20
    alert_rule_test:
      - {alertname: ReviewRankDown, eval_time: 20m, exp_alerts: []}
      - alertname: ReviewRankDown
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: legal, job: x-reviewrank-headless}
            exp_annotations:
              summary: No replica is ready.

  - name: no replica is left to scrape
    interval: 1m
    input_series:
      - series: 'reviewrank_ready{namespace="legal", job="x-reviewrank-headless", pod="a"}'
        values: 1x20 stale
    alert_rule_test:
      - {alertname: ReviewRankDown, eval_time: 20m, exp_alerts: []}
      - alertname: ReviewRankDown
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: legal, job: x-reviewrank-headless}
            exp_annotations:
              summary: No replica is ready.

  - name: a file that is being copied is no news
    interval: 1m
    input_series:
      - series: 'reviewrank_models_broken{namespace="legal", job="x-reviewrank-headless", pod="a"}'
        values: 0 1 1 0x10 1x20
    alert_rule_test:
      - {alertname: ReviewRankModelBroken, eval_time: 2m, exp_alerts: []}
      - alertname: ReviewRankModelBroken
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: legal, job: x-reviewrank-headless}
            exp_annotations:
              summary: A model file fails to load, so a new pod will not become ready.

  - name: nor is a renewal that is under way
    interval: 1m
    input_series:
      - series: 'reviewrank_credentials_broken{namespace="legal", job="x-reviewrank-headless", pod="a"}'
        values: 0 1 1 0x10 1x20
    alert_rule_test:
      - {alertname: ReviewRankCredentialsBroken, eval_time: 2m, exp_alerts: []}
      - alertname: ReviewRankCredentialsBroken
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: legal, job: x-reviewrank-headless}
            exp_annotations:
              summary: A renewed certificate or token fails to load, so a new pod will not start.

  - name: one replica follows the first change late, and misses the second
    interval: 1m
    input_series:
      - series: 'reviewrank_models_fingerprint{namespace="legal", job="x-reviewrank-headless", pod="a"}'
        values: 11 22x20 33x20
      - series: 'reviewrank_models_fingerprint{namespace="legal", job="x-reviewrank-headless", pod="b"}'
        values: 11x3 22x40
    alert_rule_test:
      - {alertname: ReviewRankModelsDiffer, eval_time: 15m, exp_alerts: []}
      - alertname: ReviewRankModelsDiffer
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: legal, job: x-reviewrank-headless}
            exp_annotations:
              summary: Replicas serve different models, so jobs that span them are refused.

  - name: callers' mistakes do not count
    interval: 1m
    input_series:
      - series: 'reviewrank_calls_total{namespace="legal", job="x-reviewrank-headless", status="INVALID_ARGUMENT"}'
        values: 0+9x30
      - series: 'reviewrank_calls_total{namespace="legal", job="x-reviewrank-headless", status="INTERNAL"}'
        values: 0x15 1x15
    alert_rule_test:
      - {alertname: ReviewRankInternalErrors, eval_time: 15m, exp_alerts: []}
      - alertname: ReviewRankInternalErrors
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: legal, job: x-reviewrank-headless}
            exp_annotations:
              summary: A call failed unexpectedly. The log has its stack.

  - name: a few refusals, then many
    interval: 1m
    input_series:
      - series: 'reviewrank_calls_total{namespace="legal", job="x-reviewrank-headless", status="OK"}'
        values: 0+100x50
      - series: 'reviewrank_calls_total{namespace="legal", job="x-reviewrank-headless", status="UNAVAILABLE"}'
        values: 0+2x20 60+20x30
    alert_rule_test:
      - {alertname: ReviewRankOverloaded, eval_time: 20m, exp_alerts: []}
      - alertname: ReviewRankOverloaded
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: legal, job: x-reviewrank-headless}
            exp_annotations:
              summary: Over 5% of calls are told to try again.
