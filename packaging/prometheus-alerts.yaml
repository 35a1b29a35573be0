# Example alerts, as a Prometheus rule file. For the Prometheus Operator, put `groups` in a PrometheusRule's spec.
groups:
  - name: tack
    rules:
      # Standbys count objects too, hence max.
      - alert: TackObjectsNeedAnEdit
        expr: max by (service, kind) (tack_objects{state="terminal"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} {{ $labels.service }} {{ $labels.kind }} objects are refused by Tack or by AWS"
          description: Their ACK.Terminal condition names the cause. `kubectl tack status` lists them.

      # An EKS cluster can take half an hour.
      - alert: TackObjectsNotReady
        expr: max by (service, kind) (tack_objects{state="not_ready"}) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} has had {{ $labels.kind }} objects that are not ready for an hour"
          description: Their Ready condition says what they wait for.

      - alert: TackDeletionBlocked
        expr: max by (service, kind) (tack_objects{state="deleting"}) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} has had {{ $labels.kind }} objects in deletion for an hour"
          description: Their Ready condition names the blocker.

      - alert: TackNoLeader
        expr: max by (namespace, name) (leader_election_master_status{name=~"ack-.*"}) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "No controller holds the Lease {{ $labels.name }}, so nothing is reconciled"

      - alert: TackNoMetrics
        expr: absent(tack_watch_up)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: No Tack controller is being scraped

      - alert: TackWatchDown
        expr: min by (resource, scope) (tack_watch_up) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.resource }} cannot be listed"
          description: Its CRD is missing, RBAC denies it, or the API server is unreachable. The log says which.

      - alert: TackThrottled
        expr: sum by (service, account, region) (rate(tack_aws_throttles_total[10m])) > 0.1
        for: 30m
        labels: {severity: info}
        annotations:
          summary: "AWS keeps throttling {{ $labels.service }} in {{ $labels.account }}, {{ $labels.region }}"

      - alert: TackPassPanicked
        expr: sum by (controller) (increase(controller_runtime_reconcile_panics_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "A pass over a {{ $labels.controller }} hit a bug"
