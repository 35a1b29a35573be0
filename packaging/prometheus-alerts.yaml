# Example alerts, as a Prometheus rule file. For the Prometheus Operator, put `groups` in a PrometheusRule's spec.
# `cluster` and `namespace` come from the scrape. They keep one cluster or shard from hiding another, and may be absent.
groups:
  - name: tack
    rules:
      # Standbys count objects too, hence max.
      - alert: TackObjectsNeedAnEdit
        expr: max by (cluster, namespace, service, kind) (tack_objects{state="terminal"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} {{ $labels.service }} {{ $labels.kind }} objects are refused by Tack or by AWS"
          description: Their ACK.Terminal condition names the cause. `kubectl tack status` lists them.

      # An EKS cluster can take half an hour. last_over_time keeps a restart from starting the hour again.
      - alert: TackObjectsNotReady
        expr: max by (cluster, namespace, service, kind) (last_over_time(tack_objects{state="not_ready"}[5m])) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} has had {{ $labels.kind }} objects that are not ready for an hour"
          description: Their Ready condition says what they wait for.

      - alert: TackDeletionBlocked
        expr: max by (cluster, namespace, service, kind) (last_over_time(tack_objects{state="deleting"}[5m])) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} has had {{ $labels.kind }} objects in deletion for an hour"
          description: Their Ready condition names the blocker.

      # A pod that is gone has no `up` series, so this compares with the controllers of the last day.
      - alert: TackControllerDown
        expr: |
          group by (cluster, namespace, service) (last_over_time(tack_objects{state="ready"}[1d]))
          unless group by (cluster, namespace, service) (tack_objects{state="ready"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "No replica of the {{ $labels.service }} controller reports"
          description: If it was uninstalled, silence this alert. It ends a day after the last report.

      # A pod that has never answered is known only by its job, which a ServiceMonitor names after the chart's Service.
      - alert: TackReplicaDown
        expr: |
          up{job=~".+-controller-metrics"} == 0
          or (up == 0 and on (cluster, job, instance, pod) last_over_time(tack_watch_up[1d]))
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The controller at {{ $labels.instance }} does not answer"

      - alert: TackNoMetrics
        expr: absent(tack_watch_up)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: No Tack controller is being scraped

      - alert: TackNoLeader
        expr: max by (cluster, namespace, name) (leader_election_master_status{name=~"ack-.*"}) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "No controller holds the Lease {{ $labels.name }}, so nothing is reconciled"

      - alert: TackWatchDown
        expr: min by (cluster, namespace, job, resource, scope) (tack_watch_up) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} cannot list or watch {{ $labels.resource }}"
          description: Its CRD is missing, RBAC denies it, or the API server is unreachable. The log says which.

      - alert: TackThrottled
        expr: sum by (cluster, namespace, service, account, region) (rate(tack_aws_throttles_total[10m])) > 0.1
        for: 30m
        labels: {severity: info}
        annotations:
          summary: "AWS keeps throttling {{ $labels.service }} in {{ $labels.account }}, {{ $labels.region }}"

      # Other operators have the controller_runtime metrics too, so tack_watch_up picks out Tack's.
      # A failed reconcile is tried again within five minutes, so a lasting failure shows in every window.
      - alert: TackReconcilesFailing
        expr: |
          group by (cluster, namespace, job, controller) (
            increase(controller_runtime_reconcile_errors_total[10m]) > 0
            and on (cluster, job, instance) last_over_time(tack_watch_up[10m])
          )
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Reconciles over {{ $labels.controller }} objects have kept failing for half an hour"
          description: Their conditions and Events name the cause.

      # increase misses what was counted before the first scrape of its window, which the second part catches.
      - alert: TackPassPanicked
        expr: |
          group by (cluster, namespace, job, controller) (
            (
              increase(controller_runtime_reconcile_panics_total[15m]) > 0
              or (
                max_over_time(controller_runtime_reconcile_panics_total[15m]) > 0
                unless max_over_time(controller_runtime_reconcile_panics_total[15m])
                  == last_over_time(controller_runtime_reconcile_panics_total[1d] offset 15m)
              )
            )
            and on (cluster, job, instance) last_over_time(tack_watch_up[15m])
          )
        labels: {severity: warning}
        annotations:
          summary: "A reconcile over a {{ $labels.controller }} hit a bug"
          description: The controller's log says where.
