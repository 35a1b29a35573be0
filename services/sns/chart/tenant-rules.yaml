# What tenants may write, where the chart's guard rails are on. docs/tenants.md describes this file.
kinds:
  Topic:
    fields:
      name: {prefixed: true}
  PlatformApplication:
    fields:
      name: {prefixed: true}
  # Only by reference, or a tenant's device could join somebody else's application.
  PlatformEndpoint:
    fields:
      platformApplicationARN: {}
