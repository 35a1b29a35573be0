read:
  rule: {call: describe_pull_through_cache_rules, take: "pullThroughCacheRules[0]"}

created:
  rule: {ecrRepositoryPrefix: docker-hub, upstreamRegistryUrl: $spec.upstreamRegistryURL, credentialArn: $spec.credentialARN}

drift:
  - call: update_pull_through_cache_rule
    with:
      ecrRepositoryPrefix: docker-hub
      credentialArn: arn:aws:secretsmanager:us-west-2:123456789012:secret:ecr-pullthroughcache/by-hand-a1B2c3

fixed:
  - {upstreamRepositoryPrefix: library}
  - {registryID: "210987654321"}

edits:
  - spec: {credentialARN: "arn:aws:secretsmanager:us-west-2:123456789012:secret:ecr-pullthroughcache/rotated-a1B2c3"}
    shows:
      rule.credentialArn: $spec.credentialARN

adopt: {ecrRepositoryPrefix: $spec.ecrRepositoryPrefix}

variants:
  private:
    spec:
      ecrRepositoryPrefix: central/
      upstreamRegistryURL: 210987654321.dkr.ecr.us-east-1.amazonaws.com
      upstreamRepositoryPrefix: shared/
      credentialARN: null
      customRoleARN: arn:aws:iam::123456789012:role/pull-images
    created:
      rule: {ecrRepositoryPrefix: central, upstreamRepositoryPrefix: shared}
    edits:
      - spec: {customRoleARN: "arn:aws:iam::123456789012:role/pull-shared-images"}
        shows:
          rule.customRoleArn: $spec.customRoleARN
