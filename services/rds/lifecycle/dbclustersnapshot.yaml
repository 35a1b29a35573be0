read:
  snapshot:
    call: describe_db_cluster_snapshots
    with: {DBClusterSnapshotIdentifier: catalog-before-upgrade}
    take: "DBClusterSnapshots[0]"
tags: snapshot.TagList

created:
  snapshot: {DBClusterIdentifier: catalog, Status: available, SnapshotType: manual}

drift:
  - {call: remove_tags_from_resource, with: {ResourceName: $status.ackResourceMetadata.arn, TagKeys: [team]}}

fixed:
  - {dbClusterIdentifierRef: null, dbClusterIdentifier: other}

edits:
  - spec: {tags: [{key: team, value: payments}, {key: reviewed, value: ""}]}
  - spec: {tags: null}

adopt: {dbClusterSnapshotIdentifier: catalog-before-upgrade, dbClusterIdentifier: catalog, snapshotType: manual}
