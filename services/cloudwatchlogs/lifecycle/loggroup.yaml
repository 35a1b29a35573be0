read:
  group: {call: describe_log_groups, with: {logGroupNamePrefix: $spec.name}, take: "logGroups[0]"}
  filters: {call: describe_subscription_filters, with: {logGroupName: $spec.name}, take: subscriptionFilters}
  labels: {call: list_tags_for_resource, with: {resourceArn: $status.ackResourceMetadata.arn}, take: tags}
tags: labels

created:
  group: {logGroupName: /apps/shop, retentionInDays: 30, kmsKeyId: null}

drift:
  - {call: delete_retention_policy, with: {logGroupName: $spec.name}}

fixed:
  - {name: /apps/renamed}

edits:
  - spec:
      retentionDays: 7
      kmsKeyID: &key arn:aws:kms:us-west-2:123456789012:key/1234abcd-12ab-34cd-56ef-1234567890ab
      subscriptionFilters:
        - {filterName: everything, destinationARN: &archive "arn:aws:lambda:us-west-2:123456789012:function:archive"}
        - filterName: errors
          filterPattern: ERROR
          destinationARN: arn:aws:kinesis:us-west-2:123456789012:stream/errors
          roleARN: arn:aws:iam::123456789012:role/log-delivery
          distribution: Random
    shows:
      group: {retentionInDays: 7, kmsKeyId: *key}
      filters: [{filterName: everything, filterPattern: null}, {filterName: errors, filterPattern: ERROR, distribution: Random}]
  - spec:
      tags: {team: payments, stage: live}
      subscriptionFilters:
        - {filterName: errors, filterPattern: "", destinationARN: *archive}
        - {filterName: warnings, filterPattern: WARN, destinationARN: *archive}
    shows:
      filters:
        - {filterName: errors, filterPattern: null, roleArn: null, distribution: ByLogStream}
        - {filterName: warnings, filterPattern: WARN}
  - spec: {retentionDays: null, kmsKeyID: null, subscriptionFilters: null, tags: null}
    shows:
      group: {retentionInDays: null, kmsKeyId: null}
      filters: []

adopt: {name: $spec.name}
