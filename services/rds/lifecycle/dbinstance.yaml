objects:
  - {apiVersion: v1, kind: Secret, metadata: {name: database-login}, stringData: {password: first-Passw0rd}}

read:
  db: {call: describe_db_instances, with: {DBInstanceIdentifier: $spec.dbInstanceIdentifier}, take: "DBInstances[0]"}
tags: db.TagList

created:
  db:
    DBInstanceClass: db.t4g.micro
    AllocatedStorage: 20
    BackupRetentionPeriod: 7
    StorageEncrypted: true
    DBSubnetGroup: {DBSubnetGroupName: databases}
    MasterUserSecret: {SecretStatus: active}

drift:
  - {call: modify_db_instance, with: {DBInstanceIdentifier: billing, BackupRetentionPeriod: 1, ApplyImmediately: true}}

fixed:
  - {masterUsername: other}
  - {dbSnapshotIdentifier: nightly}
  - {allocatedStorage: 10}
  - {engineVersion: "15"}

edits:
  - spec:
      manageMasterUserPassword: null
      masterUserPassword: {name: database-login, key: password}
      allocatedStorage: 100
      maxAllocatedStorage: 200
      storageType: io2
      iops: 3000
      engineVersion: "16.8"
      dbInstanceClass: db.m6g.large
      dbParameterGroupRef: {from: {name: postgres-tuning}}
    shows:
      db:
        MasterUserSecret: null
        AllocatedStorage: 100
        MaxAllocatedStorage: 200
        StorageType: io2
        Iops: 3000
        EngineVersion: "16.8"
        DBInstanceClass: db.m6g.large
        DBParameterGroups: [{DBParameterGroupName: postgres-tuning}]
  - spec:
      autoMinorVersionUpgrade: false
      backupRetentionPeriod: 14
      caCertificateIdentifier: rds-ca-ecc384-g1
      copyTagsToSnapshot: true
      databaseInsightsMode: advanced
      deletionProtection: true
      domain: d-1234567890
      domainIAMRoleName: directory-access
      enableCloudwatchLogsExports: [postgresql, upgrade]
      enableIAMDatabaseAuthentication: true
      monitoringInterval: 60
      monitoringRoleRef: {from: {name: database-role}}
      multiAZ: true
      performanceInsightsEnabled: true
      performanceInsightsRetentionPeriod: 465
      port: 5433
      preferredBackupWindow: 02:00-02:30
      preferredMaintenanceWindow: Sun:04:00-Sun:04:30
      publiclyAccessible: true
      vpcSecurityGroupRefs: [{from: {name: web}}]
    shows:
      db:
        AutoMinorVersionUpgrade: false
        BackupRetentionPeriod: 14
        CACertificateIdentifier: rds-ca-ecc384-g1
        CopyTagsToSnapshot: true
        DatabaseInsightsMode: advanced
        DeletionProtection: true
        DomainMemberships: [{Domain: d-1234567890, IAMRoleName: directory-access}]
        EnabledCloudwatchLogsExports: [postgresql, upgrade]
        IAMDatabaseAuthenticationEnabled: true
        MonitoringInterval: 60
        MonitoringRoleArn: $Role/database-role.status.ackResourceMetadata.arn
        MultiAZ: true
        PerformanceInsightsEnabled: true
        PerformanceInsightsRetentionPeriod: 465
        Endpoint: {Port: 5433}
        PreferredBackupWindow: 02:00-02:30
        PreferredMaintenanceWindow: sun:04:00-sun:04:30
        PubliclyAccessible: true
        VpcSecurityGroups: [{VpcSecurityGroupId: $SecurityGroup/web.status.id}]
  - spec:
      autoMinorVersionUpgrade: null
      copyTagsToSnapshot: null
      databaseInsightsMode: standard
      deletionProtection: null
      domain: null
      domainIAMRoleName: null
      enableCloudwatchLogsExports: null
      enableIAMDatabaseAuthentication: null
      maxAllocatedStorage: null
      monitoringInterval: null
      performanceInsightsEnabled: null
    shows:
      db:
        AutoMinorVersionUpgrade: true
        CopyTagsToSnapshot: false
        DeletionProtection: false
        DomainMemberships: []
        EnabledCloudwatchLogsExports: []
        IAMDatabaseAuthenticationEnabled: false
        MaxAllocatedStorage: null
        MonitoringInterval: 0
        PerformanceInsightsEnabled: false
  - spec: {masterUserPassword: null, manageMasterUserPassword: true, tags: [{key: team, value: payments}]}
    shows: {db.MasterUserSecret.SecretStatus: active}
  - spec: {tags: null}

adopt: {dbInstanceIdentifier: $spec.dbInstanceIdentifier}

variants:
  oracle:
    spec: {engine: oracle-se2, engineVersion: null, dbInstanceClass: db.m5.xlarge, licenseModel: license-included}
    created: {db.Engine: oracle-se2}
    edits:
      - spec:
          allocatedStorage: 400
          storageType: gp3
          iops: 12000
          storageThroughput: 600
          licenseModel: bring-your-own-license
          optionGroupName: "default:oracle-se2-19"
          processorFeatures: [{name: threadsPerCore, value: "1"}]
          performanceInsightsEnabled: true
          performanceInsightsKMSKeyID: arn:aws:kms:us-west-2:123456789012:key/1234abcd-12ab-34cd-56ef-1234567890ab
        shows:
          db:
            StorageThroughput: 600
            LicenseModel: bring-your-own-license
            ProcessorFeatures: [{Name: threadsPerCore, Value: "1"}]
            PerformanceInsightsKMSKeyId: arn:aws:kms:us-west-2:123456789012:key/1234abcd-12ab-34cd-56ef-1234567890ab
      - spec: {processorFeatures: null}
        shows: {db.ProcessorFeatures: []}
  member:
    # The settings that stay from the example are the cluster's to decide.
    spec:
      dbClusterRef: {from: {name: catalog-db}}
      engine: aurora-postgresql
      dbInstanceClass: db.serverless
      manageMasterUserPassword: null
    created: {db.DBClusterIdentifier: catalog}
    edits:
      - {spec: {promotionTier: 5}, shows: {db.PromotionTier: 5}}
      - {spec: {promotionTier: null}, shows: {db.PromotionTier: 1}}

untested:
  dbSubnetGroupName: AWS moves an instance only to a group in another VPC.
  enableCustomerOwnedIP: It needs an Outpost.
  masterUserSecretKMSKeyID: The emulator keeps every managed password under one key.
  networkType: It needs subnets with IPv6.
  replicaMode: It needs a replica of Oracle or Db2.
  tdeCredentialARN: It needs CloudHSM Classic, which AWS has retired.
  tdeCredentialPassword: It needs CloudHSM Classic, which AWS has retired.
