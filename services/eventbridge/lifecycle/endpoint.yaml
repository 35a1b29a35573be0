read:
  endpoint: {call: describe_endpoint, with: {Name: $spec.name}}

created:
  endpoint: {State: ACTIVE, ReplicationConfig: {State: DISABLED}, RoutingConfig: {FailoverConfig: {Secondary: {Route: us-east-1}}}}

drift:
  - call: update_endpoint
    with: {Name: $spec.name, ReplicationConfig: {State: ENABLED}, RoleArn: "arn:aws:iam::123456789012:role/by-hand"}

edits:
  - spec:
      description: Fails over to Ohio
      roleARN: arn:aws:iam::123456789012:role/replicate-events
      routingConfig: {failoverConfig: {secondary: {route: us-east-2}}}
      eventBuses:
        - eventBusARN: arn:aws:events:us-east-2:123456789012:event-bus/shop
        - eventBusARN: arn:aws:events:us-west-2:123456789012:event-bus/shop
    shows:
      endpoint: {State: ACTIVE, Description: Fails over to Ohio, RoleArn: $spec.roleARN}
      endpoint.RoutingConfig.FailoverConfig.Secondary.Route: us-east-2
  - spec: {description: null, replicationConfig: null}
    shows:
      endpoint: {Description: null, ReplicationConfig: {State: ENABLED}}
  - spec: {replicationConfig: {state: DISABLED}}
    shows:
      endpoint.ReplicationConfig.State: DISABLED

adopt: {name: $spec.name}
