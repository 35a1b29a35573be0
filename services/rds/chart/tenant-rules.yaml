# What tenants may write, where the chart's guard rails are on. docs/tenants.md describes this file.
# A source is guarded like a name, or a restore or a replica would copy somebody else's data.
kinds:
  DBInstance:
    free: [deletionProtection]
    fields:
      dbInstanceIdentifier: &name {prefixed: true}
      dbClusterIdentifier: *name
      dbClusterSnapshotIdentifier: *name
      dbSnapshotIdentifier: *name
      sourceDBInstanceIdentifier: *name
      customIAMInstanceProfile: &role {own: true, in: allowedRoles}
      domainIAMRoleName: *role
  DBCluster:
    free: [deletionProtection]
    fields:
      dbClusterIdentifier: *name
      globalClusterIdentifier: *name
      replicationSourceIdentifier: *name
      snapshotIdentifier: *name
      sourceDBClusterIdentifier: *name
      domainIAMRoleName: *role
  GlobalCluster:
    free: [deletionProtection]
    fields: {globalClusterIdentifier: *name, sourceDBClusterIdentifier: *name}
  DBClusterEndpoint:
    fields: {dbClusterEndpointIdentifier: *name, dbClusterIdentifier: *name}
  DBClusterSnapshot:
    fields: {dbClusterSnapshotIdentifier: *name, dbClusterIdentifier: *name}
  DBSnapshot:
    fields: {dbSnapshotIdentifier: *name, dbInstanceIdentifier: *name}
  DBClusterParameterGroup: &named
    fields: {name: *name}
  DBParameterGroup: *named
  DBProxy: *named
  DBSubnetGroup: *named
