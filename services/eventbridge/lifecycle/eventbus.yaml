read:
  bus: {call: describe_event_bus, with: {Name: $spec.name}}
  tags: {call: list_tags_for_resource, with: {ResourceARN: $read.bus.Arn}, take: Tags}
tags: tags

created:
  bus.Arn: $status.ackResourceMetadata.arn

drift:
  - {call: untag_resource, with: {ResourceARN: $status.ackResourceMetadata.arn, TagKeys: [team]}}

fixed:
  - {eventSourceName: aws.partner/example.com/shop}

edits:
  - spec:
      tags: [{key: team, value: payments}]
  - spec: {tags: null}

adopt: {name: $spec.name}
