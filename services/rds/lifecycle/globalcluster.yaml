read:
  global: {call: describe_global_clusters, with: {GlobalClusterIdentifier: worldwide}, take: "GlobalClusters[0]"}
tags: global.TagList

created:
  global: {Engine: aurora-postgresql, StorageEncrypted: true}

drift:
  - {call: remove_tags_from_resource, with: {ResourceName: $status.ackResourceMetadata.arn, TagKeys: [team]}}

fixed:
  - {engine: aurora-mysql}
  - {engineVersion: "15"}

edits:
  - spec: {engineVersion: "17.4", deletionProtection: true}
    shows: {global: {EngineVersion: "17.4", DeletionProtection: true}}
  - spec: {deletionProtection: null}
    shows: {global.DeletionProtection: false}
  - spec: {tags: [{key: team, value: payments}, {key: reviewed, value: ""}]}
  - spec: {tags: null}

adopt: {globalClusterIdentifier: worldwide}
