read:
  check: {call: get_health_check, with: {HealthCheckId: $status.id}, take: HealthCheck.HealthCheckConfig}
  labels: {call: list_tags_for_resource, with: {ResourceType: healthcheck, ResourceId: $status.id}, take: ResourceTagSet.Tags}
tags: labels

created:
  check: {Type: HTTPS_STR_MATCH, FullyQualifiedDomainName: blue.shop.example.org, ResourcePath: /health, SearchString: ok}

drift:
  - {call: update_health_check, with: {HealthCheckId: $status.id, ResourcePath: /other}}

fixed:
  - {healthCheckConfig: {type: HTTP}}
  - {healthCheckConfig: {requestInterval: 10}}
  - {healthCheckConfig: {measureLatency: true}}

edits:
  - spec:
      healthCheckConfig:
        fullyQualifiedDomainName: green.shop.example.org
        resourcePath: /ready
        searchString: ready
        port: 8443
        enableSNI: false
        failureThreshold: 5
        inverted: true
        disabled: true
        regions: [us-west-2, us-east-1, eu-west-1]
      tags: [{key: team, value: payments}]
    shows:
      check:
        FullyQualifiedDomainName: green.shop.example.org
        ResourcePath: /ready
        SearchString: ready
        Port: 8443
        EnableSNI: false
        FailureThreshold: 5
        Inverted: true
        Disabled: true
        Regions: [us-west-2, us-east-1, eu-west-1]
  - spec:
      healthCheckConfig: {resourcePath: null, failureThreshold: null, inverted: null, disabled: null, regions: null}
      tags: null
    shows:
      check: {ResourcePath: null, FailureThreshold: 3, Inverted: false, Disabled: false, Regions: null}

adopt: {id: $status.id}

variants:
  address:
    spec: {healthCheckConfig: {ipAddress: "2001:DB8:0::1"}}
    edits:
      - spec: {healthCheckConfig: {ipAddress: "2001:db8::2", fullyQualifiedDomainName: null}}
        shows: {check: {IPAddress: "2001:db8::2", FullyQualifiedDomainName: null}}
  calculated:
    spec:
      healthCheckConfig: {type: CALCULATED, healthThreshold: 1, fullyQualifiedDomainName: null, resourcePath: null, searchString: null}
    edits:
      - spec: {healthCheckConfig: {healthThreshold: 2, childHealthChecks: [first, second]}}
        shows: {check: {HealthThreshold: 2, ChildHealthChecks: [first, second]}}
      - spec: {healthCheckConfig: {childHealthChecks: null}}
        shows: {check.ChildHealthChecks: null}
  alarm:
    spec:
      healthCheckConfig: {type: CLOUDWATCH_METRIC, alarmIdentifier: {name: errors, region: us-west-2}, fullyQualifiedDomainName: null, resourcePath: null, searchString: null}
    edits:
      - spec: {healthCheckConfig: {alarmIdentifier: {name: latency}, insufficientDataHealthStatus: Unhealthy}}
        shows: {check: {AlarmIdentifier: {Name: latency}, InsufficientDataHealthStatus: Unhealthy}}
