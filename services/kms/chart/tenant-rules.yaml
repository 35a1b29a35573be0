# What tenants may write, where the chart's guard rails are on. docs/tenants.md describes this file.
kinds:
  Alias:
    fields:
      name: {prefixed: true, after: alias/}
  # A grant opens any key that the controller may use.
  Grant: {closed: true}
