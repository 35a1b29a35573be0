read:
  snapshot: {call: describe_snapshots, with: {SnapshotName: baskets-before-upgrade}, take: "Snapshots[0]"}
  tags: {call: list_tags_for_resource, with: {ResourceName: $status.ackResourceMetadata.arn}, take: TagList}
tags: tags

created:
  snapshot: {SnapshotStatus: available, ReplicationGroupId: baskets}

drift:
  - {call: remove_tags_from_resource, with: {ResourceName: $status.ackResourceMetadata.arn, TagKeys: [team]}}

fixed:
  - {replicationGroupRef: null, replicationGroupID: other}

edits:
  - spec: {tags: [{key: team, value: payments}]}
  - spec: {tags: null}

adopt: {snapshotName: baskets-before-upgrade}
