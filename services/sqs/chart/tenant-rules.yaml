# What tenants may write, where the chart's guard rails are on. docs/tenants.md describes this file.
kinds:
  Queue:
    fields:
      queueName: {prefixed: true}
