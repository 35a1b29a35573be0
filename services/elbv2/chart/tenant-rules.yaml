# What tenants may write, where the chart's guard rails are on. docs/tenants.md describes this file.
kinds:
  LoadBalancer:
    # They hold the deletion protection.
    free: [attributes]
    fields:
      name: &name {prefixed: true}
  TargetGroup:
    fields: {name: *name}
  # A parent is named by reference only. With its ARN, a tenant could take over the traffic of anybody's load balancer.
  Listener:
    fields: {loadBalancerARN: {}}
  Rule:
    fields: {listenerARN: {}}
