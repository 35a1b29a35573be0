# What tenants may write, where the chart's guard rails are on. docs/tenants.md describes this file.
kinds:
  LogGroup:
    fields:
      name: {prefixed: true}
      subscriptionFilters[].roleARN: {own: true, in: allowedRoles}
