read:
  archive: {call: describe_archive, with: {ArchiveName: $spec.name}}

created:
  archive: {EventSourceArn: $EventBus/shop-bus.status.ackResourceMetadata.arn, RetentionDays: 30, State: ENABLED}

drift:
  - {call: update_archive, with: {ArchiveName: $spec.name, RetentionDays: 90}}

edits:
  - spec: {description: A week of orders, eventPattern: '{"source": ["shop"]}', retentionDays: 7}
    shows:
      archive: {Description: A week of orders, EventPattern: {source: [shop]}, RetentionDays: 7}
  - spec: {description: null, eventPattern: null, retentionDays: null}
    shows:
      archive: {Description: null, EventPattern: null, RetentionDays: 0}

adopt: {name: $spec.name}
