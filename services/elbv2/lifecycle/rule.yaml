read:
  rule: {call: describe_rules, with: {RuleArns: [&arn $status.ackResourceMetadata.arn]}, take: 'Rules[0]'}
  tags: {call: describe_tags, with: {ResourceArns: [*arn]}, take: 'TagDescriptions[0].Tags'}
tags: tags

created:
  rule:
    Priority: "10"
    Conditions: [{Values: [/api/*], PathPatternConfig: {Values: [/api/*]}}]
    Actions: [{TargetGroupArn: &green $TargetGroup/storefront-green.status.ackResourceMetadata.arn}]

drift:
  - {call: set_rule_priorities, with: {RulePriorities: [{RuleArn: *arn, Priority: 99}]}}

fixed:
  - {listenerRef: null, listenerARN: "arn:aws:elasticloadbalancing:us-west-2:123456789012:listener/app/other/1/2"}

edits:
  - spec:
      priority: 20
      conditions:
        - {field: host-header, values: [shop.example.com]}
        - {field: query-string, queryStringConfig: {values: [{key: beta, value: "1"}, {value: preview}]}}
      actions:
        - type: forward
          forwardConfig:
            targetGroups:
              - {targetGroupRef: {from: {name: storefront-blue}}, weight: 9}
              - {targetGroupRef: {from: {name: storefront-green}}}
            targetGroupStickinessConfig: {enabled: true, durationSeconds: 60}
      tags: [{key: stage, value: test}]
    shows:
      rule:
        Priority: "20"
        Conditions: [{HostHeaderConfig: {Values: [shop.example.com]}}, {Field: query-string}]
        Actions:
          - ForwardConfig:
              TargetGroups: [{Weight: 9}, {TargetGroupArn: *green, Weight: 1}]
              TargetGroupStickinessConfig: {Enabled: true}
  - spec: {actions: [{type: fixed-response, fixedResponseConfig: {statusCode: "503", contentType: text/plain, messageBody: Closed}}]}
    shows: {rule.Actions: [{FixedResponseConfig: {MessageBody: Closed}}]}
  - spec: {tags: null, actions: [{type: fixed-response, fixedResponseConfig: {statusCode: "503", contentType: text/plain}}]}
    shows: {rule.Actions: [{FixedResponseConfig: {StatusCode: "503", MessageBody: null}}]}

adopt: {arn: *arn}
