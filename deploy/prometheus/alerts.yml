# docs/operations.md says what to do about each alert. Nothing about analytics pages anyone.
groups:
  - name: curto-redirects
    rules:
      - alert: CurtoNodeDown
        expr: up{job="curto"} == 0
        for: 2m
        labels: {severity: page, objective: redirects}
        annotations:
          summary: "{{ $labels.instance }} does not answer Prometheus."

      # Ten times the objective's allowance. The hour leaves out a blip, and the five minutes end the alert soon.
      - alert: CurtoRedirectErrors
        expr: |
          sum by (job) (rate(curto_visits_total{outcome="failed"}[5m]))
            / sum by (job) (rate(curto_visits_total[5m])) > 0.001
          and
          sum by (job) (rate(curto_visits_total{outcome="failed"}[1h]))
            / sum by (job) (rate(curto_visits_total[1h])) > 0.001
        for: 2m
        labels: {severity: page, objective: redirects}
        annotations:
          summary: "{{ $value | humanizePercentage }} of visits fail."

      - alert: CurtoRedirectsSlow
        expr: |
          histogram_quantile(0.99,
            sum by (job, instance, le) (rate(curto_visit_duration_seconds_bucket{path!="guarded"}[5m]))) > 0.05
          and sum by (job, instance) (increase(curto_visit_duration_seconds_count{path!="guarded"}[5m])) >= 100
        for: 5m
        labels: {severity: page, objective: redirects}
        annotations:
          summary: "The slowest 1% of visits to {{ $labels.instance }} take over 50 ms."

      - alert: CurtoWorkspaceErrors
        expr: |
          sum by (job, workspace) (rate(curto_workspace_visits_total{outcome="failed"}[5m]))
            / sum by (job, workspace) (rate(curto_workspace_visits_total[5m])) > 0.001
        for: 2m
        labels: {severity: page, objective: redirects}
        annotations:
          summary: "{{ $value | humanizePercentage }} of visits to the workspace {{ $labels.workspace }} fail."

      - alert: CurtoWorkspaceSlow
        expr: |
          histogram_quantile(0.99,
            sum by (job, workspace, le) (rate(curto_workspace_visit_duration_seconds_bucket[5m]))) > 0.05
          and sum by (job, workspace) (increase(curto_workspace_visit_duration_seconds_count[5m])) >= 100
        for: 5m
        labels: {severity: page, objective: redirects}
        annotations:
          summary: "The slowest 1% of visits to the workspace {{ $labels.workspace }} take over 50 ms."

      # Against the node's own past, since a good hit rate differs from one install to the next.
      - alert: CurtoHitRateFalling
        expr: |
          rate(curto_local_cache_hits_total[5m])
            / (rate(curto_local_cache_hits_total[5m]) + rate(curto_local_cache_misses_total[5m]))
          < 0.75 * rate(curto_local_cache_hits_total[6h])
            / (rate(curto_local_cache_hits_total[6h]) + rate(curto_local_cache_misses_total[6h]))
          and rate(curto_local_cache_hits_total[5m]) + rate(curto_local_cache_misses_total[5m]) > 10
        for: 10m
        labels: {severity: warning, objective: redirects}
        annotations:
          summary: "The hit rate of {{ $labels.instance }} has fallen to {{ $value | humanizePercentage }}."

      - alert: CurtoBackendDown
        expr: curto_breaker_open > 0
        for: 1m
        labels: {severity: warning, objective: redirects}
        annotations:
          summary: "{{ $labels.instance }} cannot reach {{ $labels.backend }}."

      - alert: CurtoChangesDelayed
        expr: |
          max by (job, instance) (curto_feed_silence_seconds) > 10
          or histogram_quantile(0.99, sum by (job, instance, le) (rate(curto_change_delay_seconds_bucket[5m]))) > 1
        for: 5m
        labels: {severity: warning, objective: redirects}
        annotations:
          summary: "Edits and takedowns are slow to reach {{ $labels.instance }}."

  - name: curto-analytics
    rules:
      - alert: CurtoClickBacklogGrowing
        expr: |
          curto_click_backlog > 100000
          or (curto_click_backlog > 0 and rate(curto_clicks_logged_total[2m]) == 0)
        for: 2m
        labels: {severity: warning, objective: analytics}
        annotations:
          summary: "Clicks are piling up in the memory of {{ $labels.instance }}."

      - alert: CurtoClicksDropped
        expr: increase(curto_clicks_dropped_total[10m]) > 0
        labels: {severity: warning, objective: analytics}
        annotations:
          summary: "{{ $labels.instance }} is dropping clicks."

      - alert: CurtoStatisticsBehind
        expr: curto_click_lag_seconds > 60
        for: 5m
        labels: {severity: warning, objective: analytics}
        annotations:
          summary: "The statistics are {{ $value | humanizeDuration }} behind on {{ $labels.instance }}."

      - alert: CurtoNoWorker
        expr: count by (job) (curto_ready) unless count by (job) (curto_click_lag_seconds)
        for: 5m
        labels: {severity: warning, objective: analytics}
        annotations:
          summary: No node has the worker role, so clicks wait in the log.

  - name: curto-abuse
    rules:
      - alert: CurtoNotFoundSurge
        expr: |
          sum by (job) (rate(curto_visits_total{outcome="not_found"}[5m]))
            / sum by (job) (rate(curto_visits_total[5m])) > 0.25
          and sum by (job) (rate(curto_visits_total[5m])) > 10
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of visits are for codes that do not exist."

      - alert: CurtoScanDetected
        expr: sum by (job) (increase(curto_scans_detected_total[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A client was blocked for guessing codes.

      - alert: CurtoPurgesStuck
        expr: max by (job) (curto_purge_outbox_age_seconds) > 120
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "A purge of the CDN has waited {{ $value | humanizeDuration }}."

      - alert: CurtoProviderFailing
        expr: |
          sum by (job, provider) (rate(curto_provider_errors_total[15m]))
            / sum by (job, provider) (rate(curto_provider_calls_total[15m])) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Most calls to the reputation provider {{ $labels.provider }} fail."

      - alert: CurtoBlocklistFailing
        expr: sum by (job, list) (increase(curto_blocklist_failures_total[2h])) > 0
        for: 3h
        labels: {severity: warning}
        annotations:
          summary: "The blocklist {{ $labels.list }} has been failing to refresh for hours."

  - name: curto-writes
    rules:
      - alert: CurtoApiErrors
        expr: |
          sum by (job) (rate(curto_api_calls_total{status="5xx"}[5m]))
            / sum by (job) (rate(curto_api_calls_total[5m])) > 0.01
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of API calls fail."

      - alert: CurtoIdsRunningOut
        expr: curto_ids_left < 5e9
        labels: {severity: warning}
        annotations:
          summary: "The region of {{ $labels.instance }} has {{ $value | humanize }} IDs left."

      - alert: CurtoBackupFailed
        expr: increase(curto_backups_total{result="failed"}[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: "A backup failed on {{ $labels.instance }}."
