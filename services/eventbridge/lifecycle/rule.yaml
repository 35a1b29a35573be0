read:
  rule: {call: describe_rule, with: {Name: $spec.name, EventBusName: shop}}
  targets: {call: list_targets_by_rule, with: {Rule: $spec.name, EventBusName: shop}, take: Targets}
  tags: {call: list_tags_for_resource, with: {ResourceARN: $read.rule.Arn}, take: Tags}
tags: tags

created:
  rule: {State: ENABLED, Description: Tells billing of each paid order, EventPattern: {source: [shop]}}
  targets: [{Id: billing, InputPath: $.detail}]

drift:
  - {call: put_rule, with: {Name: $spec.name, EventBusName: shop, EventPattern: '{"source": ["till"]}'}}
  - {call: remove_targets, with: {Rule: $spec.name, EventBusName: shop, Ids: [billing]}}

edits:
  # PutRule resets what it is not sent.
  - spec:
      state: DISABLED
      roleARN: arn:aws:iam::123456789012:role/route-orders
      tags: [{key: team, value: payments}]
    shows:
      rule: {State: DISABLED, RoleArn: $spec.roleARN, Description: $spec.description, EventPattern: {source: [shop]}}
  - spec:
      eventPattern: '{"source": ["till"]}'
      description: Tells of each sale
      targets:
        - {id: billing, arn: "arn:aws:sqs:us-west-2:123456789012:billing"}
        - id: receipt
          arn: arn:aws:ecs:us-west-2:123456789012:cluster/shop
          roleARN: arn:aws:iam::123456789012:role/run-tasks
          ecsParameters:
            taskDefinitionARN: arn:aws:ecs:us-west-2:123456789012:task-definition/receipt:1
            networkConfiguration: {awsVPCConfiguration: {subnets: [subnet-0123456789abcdef0]}}
            placementStrategy: [{type_: spread, field: instanceId}]
    shows:
      rule: {State: DISABLED, Description: Tells of each sale, EventPattern: {source: [till]}}
      targets: [{Id: billing, InputPath: null}, {Id: receipt, EcsParameters: {PlacementStrategy: [{type: spread}]}}]
  - spec: {state: null, roleARN: null, description: null, targets: null, tags: null}
    shows:
      rule: {State: ENABLED, RoleArn: null, Description: null}
      targets: []
  - spec:
      targets: [{id: audit, arn: "arn:aws:sqs:us-west-2:123456789012:audit"}]
    shows:
      targets: [{Id: audit}]

adopt: {name: $spec.name, eventBusName: shop}

untested:
  scheduleExpression: Only the default bus takes one, and test_eventbridge.py edits and clears it there.
  eventPattern: Only a rule with a schedule can do without one, and test_eventbridge.py clears it there.
