# docs/operations.md says what to do about each.
groups:
  - name: sidelight-alerts
    rules:
      - alert: SidelightRoleDown
        # A role with no target has no series to compare, so each is named.
        expr: |
          role:sidelight_ready:sum == 0
            or absent(role:sidelight_ready:sum{role="linker"})
            or absent(role:sidelight_ready:sum{role="candidates"})
            or absent(role:sidelight_ready:sum{role="scorer"})
            or absent(role:sidelight_ready:sum{role="passages"})
            or absent(role:sidelight_ready:sum{role="worker"})
            or absent(role:sidelight_ready:sum{role="gateway"})
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "No {{ $labels.role }} is ready."}

      - alert: SidelightReplicaDown
        expr: up{job="sidelight"} == 0 or sidelight_ready == 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "The {{ $labels.role }} at {{ $labels.instance }} is not ready."}

      - alert: SidelightKafkaFailing
        expr: sum(role_kind:sidelight_errors:rate2m{kind="kafka"}) > 0
        for: 3m
        labels: {severity: critical}
        annotations: {summary: Calls to Kafka keep failing.}

      - alert: SidelightEditsUnanswered
        expr: |
          sum(kind_outcome:sidelight_events:rate2m{kind="delta", outcome="applied"}) > 0
            unless sum(status:sidelight_results:rate2m) > 0
        for: 3m
        labels: {severity: critical}
        annotations: {summary: Workers read edits and publish no results.}

      - alert: SidelightStageFailing
        expr: role_kind:sidelight_errors:rate2m{kind="stage_down"} > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The {{ $labels.role }} keeps answering without a stage."}

      - alert: SidelightSlowTopics
        expr: answer:sidelight_edit_to_result_seconds:p95{answer="topics"} > 0.5
        for: 10m
        labels: {severity: warning}
        annotations: {summary: Over 5% of finished words wait more than 500 ms for topics.}

      - alert: SidelightWorkerBehind
        expr: avg_over_time(sidelight_consumer_lag[2m]) > 1000
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The worker at {{ $labels.instance }} is over 1,000 edits behind."}

      - alert: SidelightOverloaded
        expr: sum by (role) (role_kind:sidelight_errors:rate2m{kind=~"busy|expired"}) > 1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The {{ $labels.role }} refuses or drops work."}

      - alert: SidelightIndexStale
        expr: max by (role) (sidelight_index_failing) > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The {{ $labels.role }} cannot move to a new index."}

      - alert: SidelightInternalErrors
        expr: sum by (role) (increase(sidelight_errors_total{kind="internal"}[15m])) > 0
        labels: {severity: warning}
        annotations: {summary: "The {{ $labels.role }} logged an internal error."}

      - alert: SidelightDeadLetters
        expr: sum(increase(sidelight_errors_total{kind="dead_letter"}[15m])) > 0
        labels: {severity: warning}
        annotations: {summary: Something writes invalid records to the edits topic.}
