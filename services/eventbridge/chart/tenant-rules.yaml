# What tenants may write, where the chart's guard rails are on. docs/tenants.md describes this file.
# A rule or an archive reads every event on its bus, and the default bus has those of the whole account.
kinds:
  EventBus:
    fields:
      name: &name {prefixed: true}
      eventSourceName: {}
  Rule:
    fields:
      name: *name
      eventBusName: *name
      targets[].roleARN: {own: true, in: allowedRoles}
    checks:
      - message: a rule with spec.eventPattern must name its bus, since the default bus is the whole account's
        expression: >-
          variables.spec.?eventPattern.orValue('') == '' || variables.spec.?eventBusName.orValue('') != '' ||
          'eventBusRef' in variables.spec
  Archive:
    fields:
      name: *name
      eventSourceARN: {}
  # Its buses are named by ARN, and one is in another region.
  Endpoint: {closed: true}
