# Each alert, with series that must fire it and with series that must not.
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - { series: 'toolgate_ready{component="gateway"}', values: 1x40 }
      - { series: 'toolgate_ready{component="workspace"}', values: 1x40 }
      - { series: 'toolgate_ready{component="policy"}', values: 0x40 }
      - { series: 'toolgate_ready{component="approval"}', values: 1x40 }
      - { series: 'toolgate_ready{component="connector"}', values: 1x40 }
      - { series: 'toolgate_ready{component="billing"}', values: 1x40 }
      - { series: 'toolgate_ready{component="guide-generator"}', values: 1x40 }
      - { series: 'toolgate_ready{component="trigger"}', values: 1x40 }
      - { series: 'toolgate_ready{component="audit"}', values: 1x40 }
    alert_rule_test:
      - alertname: ToolgateServiceDown
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: critical, component: policy }
            exp_annotations:
              summary: No replica of policy is ready.
              runbook: docs/runbook.md#toolgateservicedown
  - interval: 1m
    input_series:
      - { series: 'toolgate_ready{component="gateway"}', values: 1x40 }
      - { series: 'toolgate_ready{component="workspace"}', values: 1x40 }
      - { series: 'toolgate_ready{component="policy"}', values: 1x40 }
      - { series: 'toolgate_ready{component="approval"}', values: 1x40 }
      - { series: 'toolgate_ready{component="connector"}', values: 1x40 }
      - { series: 'toolgate_ready{component="billing"}', values: 1x40 }
      - { series: 'toolgate_ready{component="guide-generator"}', values: 1x40 }
      - { series: 'toolgate_ready{component="trigger"}', values: 1x40 }
      - { series: 'toolgate_ready{component="audit"}', values: 1x40 }
    alert_rule_test:
      - { alertname: ToolgateServiceDown, eval_time: 30m, exp_alerts: [] }

  - interval: 1m
    input_series:
      - { series: 'toolgate_calls_turned_away_total', values: 0+5x40 }
    alert_rule_test:
      - alertname: ToolgateCallsTurnedAway
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: Gateways are answering calls with 503.
              runbook: docs/runbook.md#toolgatecallsturnedaway
  - interval: 1m
    input_series:
      - { series: 'toolgate_calls_turned_away_total', values: 5x40 }
    alert_rule_test:
      - { alertname: ToolgateCallsTurnedAway, eval_time: 30m, exp_alerts: [] }

  - interval: 1m
    input_series:
      - { series: 'toolgate_record_lag_seconds', values: 15x40 }
    alert_rule_test:
      - alertname: ToolgateRecordBehind
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: The activity log is behind. At 30 s, calls are refused.
              runbook: docs/runbook.md#toolgaterecordbehind
  - interval: 1m
    input_series:
      - { series: 'toolgate_record_lag_seconds', values: 1x40 }
    alert_rule_test:
      - { alertname: ToolgateRecordBehind, eval_time: 30m, exp_alerts: [] }

  - interval: 1m
    input_series:
      - { series: 'toolgate_queue_messages{reader="billing",state="waiting"}', values: 500x40 }
    alert_rule_test:
      - alertname: ToolgateQueueBacklog
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: warning, reader: billing }
            exp_annotations:
              summary: Messages are piling up for billing.
              runbook: docs/runbook.md#toolgatequeuebacklog
  - interval: 1m
    input_series:
      - { series: 'toolgate_queue_messages{reader="billing",state="in_progress"}', values: 500x40 }
    alert_rule_test:
      - { alertname: ToolgateQueueBacklog, eval_time: 30m, exp_alerts: [] }

  - interval: 1m
    input_series:
      - { series: 'toolgate_call_stage_seconds_bucket{stage="decide",le="0.25"}', values: 0+90x40 }
      - { series: 'toolgate_call_stage_seconds_bucket{stage="decide",le="1"}', values: 0+100x40 }
      - { series: 'toolgate_call_stage_seconds_bucket{stage="decide",le="+Inf"}', values: 0+100x40 }
    alert_rule_test:
      - alertname: ToolgateSlowDecisions
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: More than 1 in 100 decisions takes over 250 ms.
              runbook: docs/runbook.md#toolgateslowdecisions
  - interval: 1m
    input_series:
      - { series: 'toolgate_call_stage_seconds_bucket{stage="decide",le="0.25"}', values: 0+100x40 }
      - { series: 'toolgate_call_stage_seconds_bucket{stage="decide",le="1"}', values: 0+100x40 }
      - { series: 'toolgate_call_stage_seconds_bucket{stage="decide",le="+Inf"}', values: 0+100x40 }
    alert_rule_test:
      - { alertname: ToolgateSlowDecisions, eval_time: 30m, exp_alerts: [] }

  - interval: 1m
    input_series:
      - { series: 'toolgate_calls_total{status="outcome_unknown"}', values: 0x25 1x15 }
    alert_rule_test:
      - alertname: ToolgateOutcomeUnknown
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: A change may have been made, and no answer came.
              runbook: docs/runbook.md#toolgateoutcomeunknown
  - interval: 1m
    input_series:
      - { series: 'toolgate_calls_total{status="outcome_unknown"}', values: 1x40 }
    alert_rule_test:
      - { alertname: ToolgateOutcomeUnknown, eval_time: 30m, exp_alerts: [] }

  - interval: 1m
    input_series:
      - { series: 'toolgate_calls_total{status="failed"}', values: 0+10x40 }
      - { series: 'toolgate_calls_total{status="succeeded"}', values: 0+10x40 }
    alert_rule_test:
      - alertname: ToolgateCallsFailing
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: More than a fifth of calls fail or expire.
              runbook: docs/runbook.md#toolgatecallsfailing
  - interval: 1m
    input_series:
      - { series: 'toolgate_calls_total{status="failed"}', values: 0+1x40 }
    alert_rule_test:
      - { alertname: ToolgateCallsFailing, eval_time: 30m, exp_alerts: [] }

  - interval: 1m
    input_series:
      - { series: 'toolgate_connections{status="failed"}', values: 1x40 }
    alert_rule_test:
      - alertname: ToolgateConnectionFailed
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: A connection has failed, and its calls are refused.
              runbook: docs/runbook.md#toolgateconnectionfailed
  - interval: 1m
    input_series:
      - { series: 'toolgate_connections{status="ready"}', values: 3x40 }
    alert_rule_test:
      - { alertname: ToolgateConnectionFailed, eval_time: 30m, exp_alerts: [] }

  - interval: 1m
    input_series:
      - { series: 'toolgate_approvals_pending', values: 300x40 }
    alert_rule_test:
      - alertname: ToolgateApprovalsPilingUp
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Over 200 proposals wait for a person.
              runbook: docs/runbook.md#toolgateapprovalspilingup
  - interval: 1m
    input_series:
      - { series: 'toolgate_approvals_pending', values: 20x40 }
    alert_rule_test:
      - { alertname: ToolgateApprovalsPilingUp, eval_time: 30m, exp_alerts: [] }

  - interval: 1m
    input_series:
      - { series: 'toolgate_call_errors_total{code="out_of_credits"}', values: 0+1x40 }
    alert_rule_test:
      - alertname: ToolgateOutOfCredits
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Paid calls are being refused for lack of credits.
              runbook: docs/runbook.md#toolgateoutofcredits
  - interval: 1m
    input_series:
      - { series: 'toolgate_call_errors_total{code="blocked"}', values: 0+1x40 }
    alert_rule_test:
      - { alertname: ToolgateOutOfCredits, eval_time: 30m, exp_alerts: [] }
