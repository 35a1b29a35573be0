read:
  snapshot:
    call: describe_serverless_cache_snapshots
    with: {ServerlessCacheSnapshotName: prices-before-sale}
    take: "ServerlessCacheSnapshots[0]"
  tags: {call: list_tags_for_resource, with: {ResourceName: $status.ackResourceMetadata.arn}, take: TagList}
tags: tags

created:
  snapshot: {Status: available, ServerlessCacheConfiguration: {ServerlessCacheName: prices}}

drift:
  - {call: remove_tags_from_resource, with: {ResourceName: $status.ackResourceMetadata.arn, TagKeys: [team]}}

edits:
  - spec: {tags: [{key: team, value: payments}]}
  - spec: {tags: null}

adopt: {serverlessCacheSnapshotName: prices-before-sale}
