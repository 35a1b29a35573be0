read:
  group: {call: describe_target_groups, with: {Names: [$spec.name]}, take: 'TargetGroups[0]'}
  targets:
    call: describe_target_health
    with: {TargetGroupArn: &arn $status.ackResourceMetadata.arn}
    take: "TargetHealthDescriptions[?TargetHealth.State!='draining'].Target"
  attributes: {call: describe_target_group_attributes, with: {TargetGroupArn: *arn}, take: Attributes}
  tags: {call: describe_tags, with: {ResourceArns: [*arn]}, take: 'TagDescriptions[0].Tags'}
tags: tags

created:
  group: {Port: 8080, HealthCheckPath: /healthz, VpcId: $VPC/main.status.vpcID}
  targets: [{Id: 10.0.16.10, Port: 8080}]

drift:
  - {call: modify_target_group, with: {TargetGroupArn: *arn, HealthCheckPath: /}}
  - {call: deregister_targets, with: {TargetGroupArn: *arn, Targets: [{Id: 10.0.16.10}]}}

fixed:
  - {port: 9090}
  - {targetType: instance}

edits:
  - spec:
      healthCheckProtocol: HTTPS
      healthCheckPort: "8443"
      healthCheckPath: /ready
      healthCheckIntervalSeconds: 10
      healthCheckTimeoutSeconds: 3
      healthyThresholdCount: 3
      unhealthyThresholdCount: 4
      matcher: {httpCode: 200-299}
      targets: [{id: 10.0.16.10, port: 8081}, {id: 10.0.16.11}]
      attributes: [{key: deregistration_delay.timeout_seconds, value: "30"}]
      tags: [{key: stage, value: test}]
    shows:
      group:
        HealthCheckProtocol: HTTPS
        HealthCheckPort: "8443"
        HealthCheckPath: /ready
        HealthCheckIntervalSeconds: 10
        HealthCheckTimeoutSeconds: 3
        HealthyThresholdCount: 3
        UnhealthyThresholdCount: 4
        Matcher: {HttpCode: 200-299}
      targets: [{Id: 10.0.16.10, Port: 8081}, {Id: 10.0.16.11, Port: 8080}]
      &delay "attributes[?Key=='deregistration_delay.timeout_seconds'].Value": ["30"]
  - spec:
      healthCheckPath: null
      healthCheckIntervalSeconds: null
      healthyThresholdCount: null
      unhealthyThresholdCount: null
      targets: null
      tags: null
      attributes: null
    shows:
      group: {HealthCheckPath: /, HealthCheckIntervalSeconds: 30, HealthyThresholdCount: 5, UnhealthyThresholdCount: 2}
      targets: []
      *delay : ["300"]

adopt: {name: $spec.name}

variants:
  lambda:
    spec: {targetType: lambda, protocol: null, port: null, vpcRef: null, healthCheckPath: null, targets: null}
    created: {group.HealthCheckEnabled: false}
    edits:
      - spec: {healthCheckEnabled: true, targets: [{id: &function "arn:aws:lambda:us-west-2:123456789012:function:shop"}]}
        shows: {group.HealthCheckEnabled: true, targets: [{Id: *function}]}
  tcp:
    spec: {protocol: TCP, healthCheckProtocol: HTTP}
    edits:
      - spec: {healthCheckProtocol: TCP, healthCheckPath: null}
        shows: {group: {HealthCheckProtocol: TCP, HealthCheckPath: null}}
