# What tenants may write, where the chart's guard rails are on. docs/tenants.md describes this file.
kinds:
  Bucket:
    fields:
      name: {prefixed: true}
