groups:
  - name: toolgate
    rules:
      - alert: ToolgateServiceDown
        expr: |
          (
            label_replace(vector(1), "component", "gateway", "", "")
            or label_replace(vector(1), "component", "workspace", "", "")
            or label_replace(vector(1), "component", "policy", "", "")
            or label_replace(vector(1), "component", "approval", "", "")
            or label_replace(vector(1), "component", "connector", "", "")
            or label_replace(vector(1), "component", "billing", "", "")
            or label_replace(vector(1), "component", "guide-generator", "", "")
            or label_replace(vector(1), "component", "trigger", "", "")
            or label_replace(vector(1), "component", "audit", "", "")
          ) unless on (component) toolgate_ready == 1
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No replica of {{ $labels.component }} is ready.
          runbook: docs/runbook.md#toolgateservicedown

      - alert: ToolgateCallsTurnedAway
        expr: sum(rate(toolgate_calls_turned_away_total[2m])) > 0
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: Gateways are answering calls with 503.
          runbook: docs/runbook.md#toolgatecallsturnedaway

      - alert: ToolgateRecordBehind
        expr: max(toolgate_record_lag_seconds) > 10
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: The activity log is behind. At 30 s, calls are refused.
          runbook: docs/runbook.md#toolgaterecordbehind

      - alert: ToolgateQueueBacklog
        expr: max by (reader) (toolgate_queue_messages{state="waiting"}) > 100
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Messages are piling up for {{ $labels.reader }}.
          runbook: docs/runbook.md#toolgatequeuebacklog

      - alert: ToolgateSlowDecisions
        expr: |
          histogram_quantile(0.99,
            sum by (le) (rate(toolgate_call_stage_seconds_bucket{stage="decide"}[5m]))
          ) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: More than 1 in 100 decisions takes over 250 ms.
          runbook: docs/runbook.md#toolgateslowdecisions

      - alert: ToolgateOutcomeUnknown
        expr: sum(increase(toolgate_calls_total{status="outcome_unknown"}[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: A change may have been made, and no answer came.
          runbook: docs/runbook.md#toolgateoutcomeunknown

      - alert: ToolgateCallsFailing
        expr: |
          sum(rate(toolgate_calls_total{status=~"failed|expired"}[5m]))
            / sum(rate(toolgate_calls_total[5m])) > 0.2
          and sum(increase(toolgate_calls_total[5m])) > 20
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: More than a fifth of calls fail or expire.
          runbook: docs/runbook.md#toolgatecallsfailing

      - alert: ToolgateConnectionFailed
        expr: max(toolgate_connections{status="failed"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: A connection has failed, and its calls are refused.
          runbook: docs/runbook.md#toolgateconnectionfailed

      - alert: ToolgateApprovalsPilingUp
        expr: max(toolgate_approvals_pending) > 200
        for: 20m
        labels: { severity: warning }
        annotations:
          summary: Over 200 proposals wait for a person.
          runbook: docs/runbook.md#toolgateapprovalspilingup

      - alert: ToolgateOutOfCredits
        expr: sum(increase(toolgate_call_errors_total{code="out_of_credits"}[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: Paid calls are being refused for lack of credits.
          runbook: docs/runbook.md#toolgateoutofcredits
