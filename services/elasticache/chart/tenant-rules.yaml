# What tenants may write, where the chart's guard rails are on. docs/tenants.md describes this file.
# A source is guarded like a name, or a restore or a replica would copy somebody else's data. Files in S3 have no owner
# that a name could show.
kinds:
  CacheCluster:
    fields:
      cacheClusterID: &name {prefixed: true}
      replicationGroupID: *name
      snapshotName: *name
      snapshotARNs: {}
  ReplicationGroup:
    fields: {replicationGroupID: *name, primaryClusterID: *name, snapshotName: *name, snapshotARNs: {}}
  ServerlessCache:
    fields: {serverlessCacheName: *name, snapshotARNsToRestore: {}}
  ServerlessCacheSnapshot:
    fields: {serverlessCacheSnapshotName: *name, serverlessCacheName: *name}
  Snapshot:
    fields: {snapshotName: *name, cacheClusterID: *name, replicationGroupID: *name, sourceSnapshotName: *name}
  CacheParameterGroup:
    fields: {cacheParameterGroupName: *name}
  CacheSubnetGroup:
    fields: {cacheSubnetGroupName: *name}
  User:
    fields: {userID: *name}
  UserGroup:
    fields: {userGroupID: *name}
