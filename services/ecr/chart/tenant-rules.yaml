# What tenants may write, where the chart's guard rails are on. docs/tenants.md describes this file.
kinds:
  Repository:
    fields:
      name: {prefixed: true}
  # A prefix ends at a slash, so it covers only names that start with the tenant's. `ROOT` covers everybody's.
  PullThroughCacheRule:
    fields:
      ecrRepositoryPrefix: {prefixed: true}
      # Somebody else's secret would pull their private images.
      credentialARN: {}
  RepositoryCreationTemplate:
    fields:
      prefix: {prefixed: true}
