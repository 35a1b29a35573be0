read:
  snapshot: {call: describe_db_snapshots, with: {DBSnapshotIdentifier: billing-before-upgrade}, take: "DBSnapshots[0]"}
tags: snapshot.TagList

created:
  snapshot: {DBInstanceIdentifier: billing, Status: available, SnapshotType: manual}

drift:
  - {call: remove_tags_from_resource, with: {ResourceName: $status.ackResourceMetadata.arn, TagKeys: [team]}}

fixed:
  - {dbInstanceIdentifierRef: null, dbInstanceIdentifier: other}

edits:
  - spec: {tags: [{key: team, value: payments}, {key: reviewed, value: ""}]}
  - spec: {tags: null}

adopt: {dbSnapshotIdentifier: billing-before-upgrade}
