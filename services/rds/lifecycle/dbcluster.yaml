objects:
  - {apiVersion: v1, kind: Secret, metadata: {name: database-login}, stringData: {password: first-Passw0rd}}

read:
  db: {call: describe_db_clusters, with: {DBClusterIdentifier: $spec.dbClusterIdentifier}, take: "DBClusters[0]"}
tags: db.TagList

created:
  db:
    DatabaseName: catalog
    BackupRetentionPeriod: 7
    StorageEncrypted: true
    DBSubnetGroup: databases
    ServerlessV2ScalingConfiguration: {MinCapacity: 0.5, MaxCapacity: 4.0}

drift:
  - {call: modify_db_cluster, with: {DBClusterIdentifier: catalog, BackupRetentionPeriod: 1, ApplyImmediately: true}}

fixed:
  - {databaseName: other}
  - {snapshotIdentifier: nightly}
  - {engineVersion: "15"}

edits:
  - spec:
      manageMasterUserPassword: null
      masterUserPassword: {name: database-login, key: password}
      storageType: aurora-iopt1
      engineVersion: "16.8"
      dbClusterParameterGroupRef: {from: {name: aurora-tuning}}
    shows:
      db: {MasterUserSecret: null, StorageType: aurora-iopt1, EngineVersion: "16.8", DBClusterParameterGroup: aurora-tuning}
  - spec:
      autoMinorVersionUpgrade: false
      backupRetentionPeriod: 14
      copyTagsToSnapshot: true
      databaseInsightsMode: advanced
      deletionProtection: true
      domain: d-1234567890
      domainIAMRoleName: directory-access
      enableCloudwatchLogsExports: [postgresql]
      enableHTTPEndpoint: true
      enableIAMDatabaseAuthentication: true
      enablePerformanceInsights: true
      monitoringInterval: 60
      monitoringRoleRef: {from: {name: database-role}}
      performanceInsightsKMSKeyID: arn:aws:kms:us-west-2:123456789012:key/1234abcd-12ab-34cd-56ef-1234567890ab
      performanceInsightsRetentionPeriod: 465
      port: 5433
      preferredBackupWindow: 02:00-02:30
      preferredMaintenanceWindow: Sun:04:00-Sun:04:30
      serverlessV2ScalingConfiguration: {maxCapacity: 8}
      vpcSecurityGroupRefs: [{from: {name: web}}]
    shows:
      db:
        AutoMinorVersionUpgrade: false
        BackupRetentionPeriod: 14
        CopyTagsToSnapshot: true
        DatabaseInsightsMode: advanced
        DeletionProtection: true
        DomainMemberships: [{Domain: d-1234567890, IAMRoleName: directory-access}]
        EnabledCloudwatchLogsExports: [postgresql]
        HttpEndpointEnabled: true
        IAMDatabaseAuthenticationEnabled: true
        MonitoringInterval: 60
        PerformanceInsightsEnabled: true
        PerformanceInsightsRetentionPeriod: 465
        Port: 5433
        PreferredBackupWindow: 02:00-02:30
        PreferredMaintenanceWindow: sun:04:00-sun:04:30
        ServerlessV2ScalingConfiguration: {MinCapacity: 0.5, MaxCapacity: 8.0}
        VpcSecurityGroups: [{VpcSecurityGroupId: $SecurityGroup/web.status.id}]
  - spec:
      autoMinorVersionUpgrade: null
      copyTagsToSnapshot: null
      databaseInsightsMode: standard
      deletionProtection: null
      domain: null
      domainIAMRoleName: null
      enableCloudwatchLogsExports: null
      enableHTTPEndpoint: null
      enableIAMDatabaseAuthentication: null
      enablePerformanceInsights: null
      monitoringInterval: null
      storageType: aurora
    shows:
      db:
        AutoMinorVersionUpgrade: true
        CopyTagsToSnapshot: false
        DeletionProtection: false
        DomainMemberships: []
        EnabledCloudwatchLogsExports: []
        HttpEndpointEnabled: false
        IAMDatabaseAuthenticationEnabled: false
        MonitoringInterval: 0
        PerformanceInsightsEnabled: false
        StorageType: null
  - spec: {masterUserPassword: null, manageMasterUserPassword: true, tags: [{key: team, value: payments}]}
    shows: {db.MasterUserSecret.SecretStatus: active}
  - spec: {tags: null}

adopt: {dbClusterIdentifier: $spec.dbClusterIdentifier}

variants:
  zones:
    spec:
      engine: postgres
      serverlessV2ScalingConfiguration: null
      dbClusterInstanceClass: db.m6gd.large
      allocatedStorage: 100
      storageType: io1
      iops: 1000
    created: {db: {AllocatedStorage: 100, Iops: 1000}}
    fixed: [{allocatedStorage: 50}]
    edits:
      - spec: {dbClusterInstanceClass: db.m6gd.xlarge, allocatedStorage: 200, iops: 2000}
        shows: {db: {DBClusterInstanceClass: db.m6gd.xlarge, AllocatedStorage: 200, Iops: 2000}}
  mysql:
    spec: {engine: aurora-mysql, engineVersion: "8.0", backtrackWindow: 3600}
    created: {db.BacktrackWindow: 3600}
    edits: [{spec: {backtrackWindow: 7200}, shows: {db.BacktrackWindow: 7200}}]

untested:
  enableGlobalWriteForwarding: It needs a secondary cluster in another region.
  masterUserSecretKMSKeyID: The emulator keeps every managed password under one key.
  networkType: It needs subnets with IPv6.
  optionGroupName: AWS's model says that a cluster's option group cannot be modified.
  scalingConfiguration: It needs Aurora Serverless v1, which AWS has retired.
