# What tenants may write, where the chart's guard rails are on. docs/tenants.md describes this file.
kinds:
  # A private zone takes over its names in any VPC that it lists.
  HostedZone: {closed: true}
  RecordSet:
    fields:
      # An ID would reach every zone of the account, so the zone is named by `hostedZoneRef`.
      hostedZoneID: {}
