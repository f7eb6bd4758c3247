# For `promtool test rules`. Each series has a value a minute.
rule_files: [../../deploy/prometheus/recording.yaml, ../../deploy/prometheus/alerts.yaml]
evaluation_interval: 1m
group_eval_order: [sidelight-recording, sidelight-alerts]

tests:
  - name: a healthy cluster and a brief fault raise no alert
    interval: 1m
    input_series:
      - {series: 'sidelight_ready{role="linker"}', values: 1x10 0 1x20}
      - {series: 'sidelight_ready{role="candidates"}', values: 1x30}
      - {series: 'sidelight_ready{role="scorer"}', values: 1x30}
      - {series: 'sidelight_ready{role="passages"}', values: 1x30}
      - {series: 'sidelight_ready{role="worker"}', values: 1x30}
      - {series: 'sidelight_ready{role="gateway"}', values: 1x30}
      - {series: 'up{job="sidelight", role="gateway"}', values: 1x30}
      - {series: 'sidelight_events_total{kind="delta", outcome="applied"}', values: 0+600x30}
      - {series: 'sidelight_results_total{status="complete"}', values: 0+100x30}
      - {series: 'sidelight_errors_total{role="worker", kind="kafka"}', values: 0x10 3x20}
      - {series: 'sidelight_errors_total{role="worker", kind="stage_down"}', values: 0x10 9x20}
      - {series: 'sidelight_errors_total{role="worker", kind="internal"}', values: 0x30}
      - {series: 'sidelight_errors_total{role="worker", kind="dead_letter"}', values: 0x30}
      - {series: 'sidelight_errors_total{role="gateway", kind="busy"}', values: 0+6x30}
      - {series: 'sidelight_errors_total{role="gateway", kind="denied"}', values: 0+600x30}
      - {series: 'sidelight_consumer_lag{role="worker"}', values: 20x10 9000 20x20}
      - {series: 'sidelight_edit_to_result_seconds_bucket{answer="topics", le="0.5"}', values: 0+96x30}
      - {series: 'sidelight_edit_to_result_seconds_bucket{answer="topics", le="1.0"}', values: 0+100x30}
      - {series: 'sidelight_edit_to_result_seconds_bucket{answer="topics", le="+Inf"}', values: 0+100x30}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[30m])', eval_time: 30m, exp_samples: []}

  - name: a role is down when no replica is ready, or none is found
    interval: 1m
    input_series:
      - {series: 'sidelight_ready{role="linker", instance="a"}', values: 0x12}
      - {series: 'sidelight_ready{role="linker", instance="b"}', values: 1x12}
      - {series: 'sidelight_ready{role="candidates", instance="c"}', values: 1x12}
      - {series: 'sidelight_ready{role="scorer", instance="d"}', values: 1x5 0x6}
      - {series: 'sidelight_ready{role="passages", instance="e"}', values: 1x12}
      - {series: 'sidelight_ready{role="gateway", instance="f"}', values: 1x12}
      - {series: 'up{job="sidelight", role="gateway", instance="g"}', values: 0x12}
      - {series: 'up{job="other", instance="h"}', values: 0x12}
    alert_rule_test:
      - alertname: SidelightRoleDown
        eval_time: 9m
        exp_alerts:
          - exp_labels: {severity: critical, role: scorer}
            exp_annotations: {summary: No scorer is ready.}
          - exp_labels: {severity: critical, role: worker}
            exp_annotations: {summary: No worker is ready.}
      - alertname: SidelightReplicaDown
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, role: linker, instance: a}
            exp_annotations: {summary: The linker at a is not ready.}
          - exp_labels: {severity: warning, job: sidelight, role: gateway, instance: g}
            exp_annotations: {summary: The gateway at g is not ready.}

  - name: lasting errors raise the alert of their kind
    interval: 1m
    input_series:
      - {series: 'sidelight_errors_total{role="worker", kind="kafka"}', values: 0+2x10}
      - {series: 'sidelight_errors_total{role="worker", kind="stage_down"}', values: 0+30x10}
      - {series: 'sidelight_errors_total{role="scorer", kind="busy"}', values: 0+40x10}
      - {series: 'sidelight_errors_total{role="scorer", kind="expired"}', values: 0+40x10}
    alert_rule_test:
      - alertname: SidelightKafkaFailing
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: Calls to Kafka keep failing.}
      - alertname: SidelightStageFailing
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: warning, role: worker, kind: stage_down}
            exp_annotations: {summary: The worker keeps answering without a stage.}
      - alertname: SidelightOverloaded
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: warning, role: scorer}
            exp_annotations: {summary: The scorer refuses or drops work.}

  - name: one internal error or dead letter raises an alert, which then ends
    interval: 1m
    input_series:
      - {series: 'sidelight_errors_total{role="linker", kind="internal"}', values: 0 0 1x20}
      - {series: 'sidelight_errors_total{role="worker", kind="dead_letter"}', values: 0 0 1x20}
    alert_rule_test:
      - alertname: SidelightInternalErrors
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning, role: linker}
            exp_annotations: {summary: The linker logged an internal error.}
      - alertname: SidelightDeadLetters
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: Something writes invalid records to the edits topic.}
      - {alertname: SidelightInternalErrors, eval_time: 20m, exp_alerts: []}
      - {alertname: SidelightDeadLetters, eval_time: 20m, exp_alerts: []}

  - name: a worker that is slow, behind or silent raises alerts
    interval: 1m
    input_series:
      - {series: 'sidelight_edit_to_result_seconds_bucket{answer="topics", le="0.5"}', values: 0+94x15}
      - {series: 'sidelight_edit_to_result_seconds_bucket{answer="topics", le="1.0"}', values: 0+100x15}
      - {series: 'sidelight_edit_to_result_seconds_bucket{answer="topics", le="+Inf"}', values: 0+100x15}
      - {series: 'sidelight_consumer_lag{instance="a"}', values: 5000x15}
      - {series: 'sidelight_events_total{kind="delta", outcome="applied"}', values: 0+600x15}
      - {series: 'sidelight_results_total{status="complete"}', values: 7x15}
    alert_rule_test:
      - alertname: SidelightSlowTopics
        eval_time: 13m
        exp_alerts:
          - exp_labels: {severity: warning, answer: topics}
            exp_annotations: {summary: Over 5% of finished words wait more than 500 ms for topics.}
      - alertname: SidelightWorkerBehind
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: "The worker at a is over 1,000 edits behind."}
      - alertname: SidelightEditsUnanswered
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: Workers read edits and publish no results.}

  - name: a replica that cannot move to a new index raises an alert
    interval: 1m
    input_series:
      - {series: 'sidelight_index_failing{role="linker", step="load"}', values: 0 1x10}
      - {series: 'sidelight_index_failing{role="worker", step="load"}', values: 0 1 1 0x8}
    alert_rule_test:
      - alertname: SidelightIndexStale
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: warning, role: linker}
            exp_annotations: {summary: The linker cannot move to a new index.}

  - name: ratios are taken over all replicas together
    interval: 1m
    input_series:
      - {series: 'sidelight_cache_lookups_total{job="sidelight", instance="a", outcome="hit"}', values: 0+180x5}
      - {series: 'sidelight_cache_lookups_total{job="sidelight", instance="b", outcome="miss"}', values: 0+60x5}
      - {series: 'sidelight_batch_size_sum{model="topics", instance="a"}', values: 0+60x5}
      - {series: 'sidelight_batch_size_count{model="topics", instance="a"}', values: 0+60x5}
      - {series: 'sidelight_batch_size_sum{model="topics", instance="b"}', values: 0+900x5}
      - {series: 'sidelight_batch_size_count{model="topics", instance="b"}', values: 0+180x5}
    promql_expr_test:
      - expr: job:sidelight_cache_hits:ratio2m
        eval_time: 5m
        exp_samples: [{labels: 'job:sidelight_cache_hits:ratio2m{job="sidelight"}', value: 0.75}]
      - expr: model:sidelight_batch_size:mean2m
        eval_time: 5m
        exp_samples: [{labels: 'model:sidelight_batch_size:mean2m{model="topics"}', value: 4}]
