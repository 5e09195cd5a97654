# For `promtool test rules`. Each case has a time when its alert is quiet, and most have one when it fires.
rule_files: [../../../deploy/prometheus/alerts.yml]
evaluation_interval: 1m
tests:
  - name: a node that is down, but not one that restarts
    interval: 1m
    input_series:
      - {series: 'up{job="curto", instance="a"}', values: 1 0x10}
      - {series: 'up{job="curto", instance="b"}', values: 1 0 0 1x8}
    alert_rule_test:
      - {eval_time: 2m, alertname: CurtoNodeDown}
      - eval_time: 3m
        alertname: CurtoNodeDown
        exp_alerts:
          - exp_labels: {job: curto, severity: page, objective: redirects, instance: a}
            exp_annotations: {summary: "a does not answer Prometheus."}

  - name: failing visits, until five minutes after they end
    interval: 1m
    input_series:
      - {series: 'curto_visits_total{job="curto", instance="a", outcome="redirected"}', values: 0+9900x90}
      - {series: 'curto_visits_total{job="curto", instance="a", outcome="failed"}', values: 0x59 0+100x15 1500x14}
    alert_rule_test:
      - {eval_time: 60m, alertname: CurtoRedirectErrors}
      - {eval_time: 63m, alertname: CurtoRedirectErrors}
      - eval_time: 74m
        alertname: CurtoRedirectErrors
        exp_alerts:
          - exp_labels: {job: curto, severity: page, objective: redirects}
            exp_annotations: {summary: "1% of visits fail."}
      - {eval_time: 81m, alertname: CurtoRedirectErrors}

  - name: a slow node, but not a fast one, a quiet one or guarded links
    interval: 1m
    input_series:
      - series: 'curto_visit_duration_seconds_bucket{job="curto", instance="a", le="0.05", path="uncached"}'
        values: 0+950x30
      - series: 'curto_visit_duration_seconds_bucket{job="curto", instance="a", le="0.1", path="uncached"}'
        values: 0+1000x30
      - series: 'curto_visit_duration_seconds_bucket{job="curto", instance="a", le="+Inf", path="uncached"}'
        values: 0+1000x30
      - {series: 'curto_visit_duration_seconds_count{job="curto", instance="a", path="uncached"}', values: 0+1000x30}
      - series: 'curto_visit_duration_seconds_bucket{job="curto", instance="fast", le="0.05", path="uncached"}'
        values: 0+995x30
      - series: 'curto_visit_duration_seconds_bucket{job="curto", instance="fast", le="0.1", path="uncached"}'
        values: 0+1000x30
      - series: 'curto_visit_duration_seconds_bucket{job="curto", instance="fast", le="+Inf", path="uncached"}'
        values: 0+1000x30
      - {series: 'curto_visit_duration_seconds_count{job="curto", instance="fast", path="uncached"}', values: 0+1000x30}
      - series: 'curto_visit_duration_seconds_bucket{job="curto", instance="quiet", le="0.05", path="uncached"}'
        values: 0+1x30
      - series: 'curto_visit_duration_seconds_bucket{job="curto", instance="quiet", le="0.1", path="uncached"}'
        values: 0+2x30
      - series: 'curto_visit_duration_seconds_bucket{job="curto", instance="quiet", le="+Inf", path="uncached"}'
        values: 0+2x30
      - {series: 'curto_visit_duration_seconds_count{job="curto", instance="quiet", path="uncached"}', values: 0+2x30}
      - series: 'curto_visit_duration_seconds_bucket{job="curto", instance="fast", le="0.05", path="guarded"}'
        values: 0+0x30
      - series: 'curto_visit_duration_seconds_bucket{job="curto", instance="fast", le="0.1", path="guarded"}'
        values: 0+500x30
      - series: 'curto_visit_duration_seconds_bucket{job="curto", instance="fast", le="+Inf", path="guarded"}'
        values: 0+500x30
      - {series: 'curto_visit_duration_seconds_count{job="curto", instance="fast", path="guarded"}', values: 0+500x30}
    alert_rule_test:
      - {eval_time: 4m, alertname: CurtoRedirectsSlow}
      - eval_time: 10m
        alertname: CurtoRedirectsSlow
        exp_alerts:
          - exp_labels: {job: curto, severity: page, objective: redirects, instance: a}
            exp_annotations: {summary: "The slowest 1% of visits to a take over 50 ms."}

  - name: one workspace's failing visits
    interval: 1m
    input_series:
      - series: 'curto_workspace_visits_total{job="curto", instance="a", workspace="acme", outcome="redirected"}'
        values: 0+98x10
      - series: 'curto_workspace_visits_total{job="curto", instance="a", workspace="acme", outcome="failed"}'
        values: 0+2x10
      - series: 'curto_workspace_visits_total{job="curto", instance="a", workspace="globex", outcome="redirected"}'
        values: 0+9999x10
      - series: 'curto_workspace_visits_total{job="curto", instance="a", workspace="globex", outcome="failed"}'
        values: 0+1x10
    alert_rule_test:
      - {eval_time: 2m, alertname: CurtoWorkspaceErrors}
      - eval_time: 6m
        alertname: CurtoWorkspaceErrors
        exp_alerts:
          - exp_labels: {job: curto, severity: page, objective: redirects, workspace: acme}
            exp_annotations: {summary: "2% of visits to the workspace acme fail."}

  - name: one workspace's slow visits
    interval: 1m
    input_series:
      - series: 'curto_workspace_visit_duration_seconds_bucket{job="curto", instance="a", le="0.05", workspace="acme"}'
        values: 0+950x30
      - series: 'curto_workspace_visit_duration_seconds_bucket{job="curto", instance="a", le="0.1", workspace="acme"}'
        values: 0+1000x30
      - series: 'curto_workspace_visit_duration_seconds_bucket{job="curto", instance="a", le="+Inf", workspace="acme"}'
        values: 0+1000x30
      - series: 'curto_workspace_visit_duration_seconds_count{job="curto", instance="a", workspace="acme"}'
        values: 0+1000x30
      - series: 'curto_workspace_visit_duration_seconds_bucket{job="curto", instance="a", le="0.05", workspace="globex"}'
        values: 0+995x30
      - series: 'curto_workspace_visit_duration_seconds_bucket{job="curto", instance="a", le="0.1", workspace="globex"}'
        values: 0+1000x30
      - series: 'curto_workspace_visit_duration_seconds_bucket{job="curto", instance="a", le="+Inf", workspace="globex"}'
        values: 0+1000x30
      - series: 'curto_workspace_visit_duration_seconds_count{job="curto", instance="a", workspace="globex"}'
        values: 0+1000x30
    alert_rule_test:
      - {eval_time: 4m, alertname: CurtoWorkspaceSlow}
      - eval_time: 10m
        alertname: CurtoWorkspaceSlow
        exp_alerts:
          - exp_labels: {job: curto, severity: page, objective: redirects, workspace: acme}
            exp_annotations: {summary: "The slowest 1% of visits to the workspace acme take over 50 ms."}

  - name: a hit rate that falls, but not one that was always low
    interval: 1m
    input_series:
      - {series: 'curto_local_cache_hits_total{job="curto", instance="a"}', values: 0+950x300 285500+500x30}
      - {series: 'curto_local_cache_misses_total{job="curto", instance="a"}', values: 0+50x300 15500+500x30}
      - {series: 'curto_local_cache_hits_total{job="curto", instance="low"}', values: 0+300x331}
      - {series: 'curto_local_cache_misses_total{job="curto", instance="low"}', values: 0+700x331}
    alert_rule_test:
      - {eval_time: 305m, alertname: CurtoHitRateFalling}
      - eval_time: 320m
        alertname: CurtoHitRateFalling
        exp_alerts:
          - exp_labels: {job: curto, severity: warning, objective: redirects, instance: a}
            exp_annotations: {summary: "The hit rate of a has fallen to 50%."}

  - name: a breaker that stays open
    interval: 1m
    input_series:
      - {series: 'curto_breaker_open{job="curto", instance="a", backend="ClickHouse"}', values: 0 1x5}
      - {series: 'curto_breaker_open{job="curto", instance="b", backend="ClickHouse"}', values: 0 0 1 0x3}
    alert_rule_test:
      - {eval_time: 1m, alertname: CurtoBackendDown}
      - eval_time: 2m
        alertname: CurtoBackendDown
        exp_alerts:
          - exp_labels: {job: curto, severity: warning, objective: redirects, instance: a, backend: ClickHouse}
            exp_annotations: {summary: "a cannot reach ClickHouse."}

  - name: a silent change feed
    interval: 1m
    input_series:
      - {series: 'curto_feed_silence_seconds{job="curto", instance="a"}', values: 0+60x10}
      - {series: 'curto_feed_silence_seconds{job="curto", instance="b"}', values: 0.1x10}
    alert_rule_test:
      - {eval_time: 5m, alertname: CurtoChangesDelayed}
      - eval_time: 7m
        alertname: CurtoChangesDelayed
        exp_alerts:
          - exp_labels: {job: curto, severity: warning, objective: redirects, instance: a}
            exp_annotations: {summary: "Edits and takedowns are slow to reach a."}

  - name: late changes
    interval: 1m
    input_series:
      - {series: 'curto_change_delay_seconds_bucket{job="curto", instance="a", le="1"}', values: 0+90x30}
      - {series: 'curto_change_delay_seconds_bucket{job="curto", instance="a", le="2.5"}', values: 0+100x30}
      - {series: 'curto_change_delay_seconds_bucket{job="curto", instance="a", le="+Inf"}', values: 0+100x30}
      - {series: 'curto_change_delay_seconds_count{job="curto", instance="a"}', values: 0+100x30}
      - {series: 'curto_change_delay_seconds_bucket{job="curto", instance="b", le="1"}', values: 0+100x30}
      - {series: 'curto_change_delay_seconds_bucket{job="curto", instance="b", le="2.5"}', values: 0+100x30}
      - {series: 'curto_change_delay_seconds_bucket{job="curto", instance="b", le="+Inf"}', values: 0+100x30}
      - {series: 'curto_change_delay_seconds_count{job="curto", instance="b"}', values: 0+100x30}
    alert_rule_test:
      - {eval_time: 4m, alertname: CurtoChangesDelayed}
      - eval_time: 8m
        alertname: CurtoChangesDelayed
        exp_alerts:
          - exp_labels: {job: curto, severity: warning, objective: redirects, instance: a}
            exp_annotations: {summary: "Edits and takedowns are slow to reach a."}

  - name: a click log that takes nothing, but not a busy one
    interval: 1m
    input_series:
      - {series: 'curto_click_backlog{job="curto", instance="a"}', values: 0+5x10}
      - {series: 'curto_clicks_logged_total{job="curto", instance="a"}', values: 70x10}
      - {series: 'curto_click_backlog{job="curto", instance="busy"}', values: 20000x10}
      - {series: 'curto_clicks_logged_total{job="curto", instance="busy"}', values: 0+6000000x10}
    alert_rule_test:
      - {eval_time: 2m, alertname: CurtoClickBacklogGrowing}
      - eval_time: 5m
        alertname: CurtoClickBacklogGrowing
        exp_alerts:
          - exp_labels: {job: curto, severity: warning, objective: analytics, instance: a}
            exp_annotations: {summary: "Clicks are piling up in the memory of a."}

  - name: a click log that takes too little
    interval: 1m
    input_series:
      - {series: 'curto_click_backlog{job="curto", instance="a"}', values: 0+40000x10}
      - {series: 'curto_clicks_logged_total{job="curto", instance="a"}', values: 0+1000000x10}
    alert_rule_test:
      - {eval_time: 4m, alertname: CurtoClickBacklogGrowing}
      - eval_time: 5m
        alertname: CurtoClickBacklogGrowing
        exp_alerts:
          - exp_labels: {job: curto, severity: warning, objective: analytics, instance: a}
            exp_annotations: {summary: "Clicks are piling up in the memory of a."}

  - name: dropped clicks
    interval: 1m
    input_series:
      - {series: 'curto_clicks_dropped_total{job="curto", instance="a"}', values: 0 0 0 40x20}
    alert_rule_test:
      - {eval_time: 2m, alertname: CurtoClicksDropped}
      - eval_time: 3m
        alertname: CurtoClicksDropped
        exp_alerts:
          - exp_labels: {job: curto, severity: warning, objective: analytics, instance: a}
            exp_annotations: {summary: "a is dropping clicks."}
      - {eval_time: 15m, alertname: CurtoClicksDropped}

  - name: statistics that fall behind
    interval: 1m
    input_series:
      - {series: 'curto_click_lag_seconds{job="curto", instance="a"}', values: 0+60x10}
      - {series: 'curto_click_lag_seconds{job="curto", instance="b"}', values: 1x10}
    alert_rule_test:
      - {eval_time: 6m, alertname: CurtoStatisticsBehind}
      - eval_time: 8m
        alertname: CurtoStatisticsBehind
        exp_alerts:
          - exp_labels: {job: curto, severity: warning, objective: analytics, instance: a}
            exp_annotations: {summary: "The statistics are 8m 0s behind on a."}

  - name: the last worker goes
    interval: 1m
    input_series:
      - {series: 'curto_ready{job="curto", instance="a"}', values: 1x30}
      - {series: 'curto_click_lag_seconds{job="curto", instance="b"}', values: 1x10 stale}
    alert_rule_test:
      - {eval_time: 10m, alertname: CurtoNoWorker}
      - eval_time: 17m
        alertname: CurtoNoWorker
        exp_alerts:
          - exp_labels: {job: curto, severity: warning, objective: analytics}
            exp_annotations: {summary: "No node has the worker role, so clicks wait in the log."}

  - name: a surge of unknown codes
    interval: 1m
    input_series:
      - {series: 'curto_visits_total{job="curto", instance="a", outcome="redirected"}', values: 0+600x30}
      - {series: 'curto_visits_total{job="curto", instance="a", outcome="not_found"}', values: 0+30x10 900+600x19}
    alert_rule_test:
      - {eval_time: 10m, alertname: CurtoNotFoundSurge}
      - eval_time: 20m
        alertname: CurtoNotFoundSurge
        exp_alerts:
          - exp_labels: {job: curto, severity: warning}
            exp_annotations: {summary: "50% of visits are for codes that do not exist."}

  - name: unknown codes on a quiet install
    interval: 1m
    input_series:
      - {series: 'curto_visits_total{job="curto", instance="a", outcome="redirected"}', values: 0+1x30}
      - {series: 'curto_visits_total{job="curto", instance="a", outcome="not_found"}', values: 0+30x30}
    alert_rule_test:
      - {eval_time: 20m, alertname: CurtoNotFoundSurge}

  - name: a scan
    interval: 1m
    input_series:
      - {series: 'curto_scans_detected_total{job="curto", instance="a"}', values: 0 0 0 1x20}
    alert_rule_test:
      - {eval_time: 2m, alertname: CurtoScanDetected}
      - eval_time: 3m
        alertname: CurtoScanDetected
        exp_alerts:
          - exp_labels: {job: curto, severity: warning}
            exp_annotations: {summary: "A client was blocked for guessing codes."}
      - {eval_time: 15m, alertname: CurtoScanDetected}

  - name: a purge that waits, until it is sent
    interval: 1m
    input_series:
      - {series: 'curto_purge_outbox_age_seconds{job="curto", instance="a"}', values: 0+60x5 0x3}
    alert_rule_test:
      - {eval_time: 3m, alertname: CurtoPurgesStuck}
      - eval_time: 5m
        alertname: CurtoPurgesStuck
        exp_alerts:
          - exp_labels: {job: curto, severity: page}
            exp_annotations: {summary: "A purge of the CDN has waited 5m 0s."}
      - {eval_time: 6m, alertname: CurtoPurgesStuck}

  - name: a provider that fails
    interval: 1m
    input_series:
      - {series: 'curto_provider_calls_total{job="curto", instance="a", provider="one"}', values: 0+10x30}
      - {series: 'curto_provider_errors_total{job="curto", instance="a", provider="one"}', values: 0+9x30}
      - {series: 'curto_provider_calls_total{job="curto", instance="a", provider="other"}', values: 0+10x30}
      - {series: 'curto_provider_errors_total{job="curto", instance="a", provider="other"}', values: 0+1x30}
    alert_rule_test:
      - {eval_time: 10m, alertname: CurtoProviderFailing}
      - eval_time: 20m
        alertname: CurtoProviderFailing
        exp_alerts:
          - exp_labels: {job: curto, severity: warning, provider: one}
            exp_annotations: {summary: "Most calls to the reputation provider one fail."}

  - name: a list that fails each hour, but not one that failed once
    interval: 1m
    input_series:
      - series: 'curto_blocklist_failures_total{job="curto", instance="a", list="feed"}'
        values: 0x9 1x59 2x59 3x59 4x59
      - {series: 'curto_blocklist_failures_total{job="curto", instance="a", list="once"}', values: 0x9 1x239}
    alert_rule_test:
      - {eval_time: 2h, alertname: CurtoBlocklistFailing}
      - eval_time: 4h
        alertname: CurtoBlocklistFailing
        exp_alerts:
          - exp_labels: {job: curto, severity: warning, list: feed}
            exp_annotations: {summary: "The blocklist feed has been failing to refresh for hours."}

  - name: failing calls, but not refused ones
    interval: 1m
    input_series:
      - {series: 'curto_api_calls_total{job="curto", instance="a", status="2xx"}', values: 0+40x30}
      - {series: 'curto_api_calls_total{job="curto", instance="a", status="4xx"}', values: 0+55x30}
      - {series: 'curto_api_calls_total{job="curto", instance="a", status="5xx"}', values: 0x10 5+5x19}
    alert_rule_test:
      - {eval_time: 10m, alertname: CurtoApiErrors}
      - eval_time: 20m
        alertname: CurtoApiErrors
        exp_alerts:
          - exp_labels: {job: curto, severity: warning}
            exp_annotations: {summary: "5% of API calls fail."}

  - name: few IDs
    interval: 1m
    input_series:
      - {series: 'curto_ids_left{job="curto", instance="a"}', values: 6e9 4e9}
    alert_rule_test:
      - {eval_time: 0m, alertname: CurtoIdsRunningOut}
      - eval_time: 1m
        alertname: CurtoIdsRunningOut
        exp_alerts:
          - exp_labels: {job: curto, severity: warning, instance: a}
            exp_annotations: {summary: "The region of a has 4G IDs left."}

  - name: a failed backup
    interval: 1m
    input_series:
      - {series: 'curto_backups_total{job="curto", instance="a", result="failed"}', values: 0 0 1x70}
      - {series: 'curto_backups_total{job="curto", instance="a", result="made"}', values: 0+1x72}
    alert_rule_test:
      - {eval_time: 1m, alertname: CurtoBackupFailed}
      - eval_time: 2m
        alertname: CurtoBackupFailed
        exp_alerts:
          - exp_labels: {job: curto, severity: warning, instance: a, result: failed}
            exp_annotations: {summary: "A backup failed on a."}
      - {eval_time: 70m, alertname: CurtoBackupFailed}
