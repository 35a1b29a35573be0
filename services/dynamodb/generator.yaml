# yaml-language-server: $schema=../../generator/hints.schema.json
format: 2
service: dynamodb
sdk: 1.146.0
# DynamoDB checks these on the caller's behalf: those of KMS for a table with a key, and the others for replicas.
permissions:
  - dynamodb:BatchWriteItem
  - dynamodb:CreateTableReplica
  - dynamodb:DeleteItem
  - dynamodb:DeleteTableReplica
  - dynamodb:GetItem
  - dynamodb:PutItem
  - dynamodb:Query
  - dynamodb:Scan
  - dynamodb:UpdateItem
  - iam:CreateServiceLinkedRole
  - kms:CreateGrant
  - kms:Decrypt
  - kms:DescribeKey
  - kms:Encrypt

errors:
  busy: [BackupInUseException, ContinuousBackupsUnavailableException, ResourceInUseException, TableInUseException]
  retry:
    - "ValidationException: Time to live has been modified multiple times"
    - "ValidationException: Invalid principal in policy document"
  terminal: [ValidationException]

shared:
  table: &table {tableName: id}
  arn: &arn {resourceARN: observed.tableARN}
  limit: &limit {default: -1, omitDefault: true}
  capacity: &capacity {autoscaled: true}

kinds:
  Table:
    description: A DynamoDB table.
    notes:
      - A delete first makes a backup named `<table>-final-<stamp>`, and waits until it is available. The backup stays, and is billed, until somebody deletes it. `delete-data` skips it.
      - To delete a protected table, set `deletionProtectionEnabled` to false. That edit is applied even after the object is deleted.
      - A delete removes the replicas that the spec lists, after the backup. Other replicas stay.
      - Global indexes are created and deleted one at a time, the new ones first. The key and the projection of an index cannot be changed. Add an index of another name instead.
      - Each read or write capacity is sent at creation and when it is edited, so what an autoscaler sets stays. Capacities count only while `billingMode` is `PROVISIONED`, and `onDemandThroughput` only while it is not.
      - A switch to `PROVISIONED` needs the capacities of the table and of each index. Removing `billingMode` never switches the table.
      - A limit of -1 means none, and so does removing one. Removing a key or an override from a replica is refused while the replica has it.
      - A new `streamViewType` ends the stream and starts another. A new attribute for `timeToLive` switches expiry off, and AWS may take an hour to allow it again. `plan` warns of both.
      - A new replica's `kmsMasterKeyID` may be an alias. To change the key, give its ID or ARN. An edit to an alias is refused.
      - AWS makes a replica with the caller's rights, so `iam-policy.json` allows reading and writing items. Without `tableReplicas`, those actions can be taken out.
      - Slow states, the limits of UpdateTable, replicas and Contributor Insights are tested on Tack's own extensions of moto.
    identity: [{name: tableName}]
    create: {operation: CreateTable}
    read: {operation: DescribeTable}
    # These fail so while the table is being created or deleted.
    reads:
      tags: {operation: ListTagsOfResource, input: *arn, items: tags, emptyOn: [ResourceNotFoundException]}
      expiry: {operation: DescribeTimeToLive, whenUsed: true, emptyOn: [ResourceNotFoundException, "ValidationException: while table is in"]}
      recovery: {operation: DescribeContinuousBackups, whenUsed: true, emptyOn: [TableNotFoundException]}
      insights: {operation: DescribeContributorInsights, whenUsed: true, emptyOn: [ResourceNotFoundException]}
      access: {operation: GetResourcePolicy, input: *arn, whenUsed: true, emptyOn: [PolicyNotFoundException, ResourceNotFoundException]}
      backups: {operation: ListBackups, input: *table, items: backupSummaries}
    list: {operation: ListTables, items: tableNames}
    spec:
      tableName:
      keySchema: {fixed: true, locked: true, required: true}
      attributeDefinitions: {required: true}
      localSecondaryIndexes: {fixed: true, locked: true}
      globalSecondaryIndexes: {key: [indexName], default: [], omit: [warmThroughput]}
      globalSecondaryIndexes.provisionedThroughput.readCapacityUnits: *capacity
      globalSecondaryIndexes.provisionedThroughput.writeCapacityUnits: *capacity
      globalSecondaryIndexes.onDemandThroughput.maxReadRequestUnits: {default: -1}
      globalSecondaryIndexes.onDemandThroughput.maxWriteRequestUnits: {default: -1}
      billingMode: {read: billingModeSummary.billingMode, default: PROVISIONED, neverCleared: true, lateInit: true}
      provisionedThroughput:
      provisionedThroughput.readCapacityUnits: *capacity
      provisionedThroughput.writeCapacityUnits: *capacity
      onDemandThroughput:
      onDemandThroughput.maxReadRequestUnits: *limit
      onDemandThroughput.maxWriteRequestUnits: *limit
      deletionProtectionEnabled: {default: false, lateInit: true}
      tableClass: {read: tableClassSummary.tableClass, default: STANDARD, lateInit: true}
      streamSpecification: {default: {streamEnabled: false}, normalise: without_idle_view}
      sseSpecification:
      sseSpecification.enabled: {read: sseDescription.status, trueIf: [ENABLED, ENABLING, UPDATING], default: false}
      sseSpecification.sseType: {read: sseDescription.sseType, default: KMS}
      sseSpecification.kmsMasterKeyID:
        read: sseDescription.kmsMasterKeyARN
        compare: kmsKey
        default: alias/aws/dynamodb
        ref: {to: kms/Key, value: arn}
      timeToLive: {type: TimeToLiveSpecification, description: The attribute that holds the time at which an item expires.}
      timeToLive.enabled: {read: expiry.timeToLiveStatus, trueIf: [ENABLED, ENABLING], default: false}
      # The name is still shown for up to an hour after expiry is switched off.
      timeToLive.attributeName: {read: expiry.attributeName, default: "", except: [{expiry.timeToLiveStatus: DISABLING}]}
      continuousBackups: {type: PointInTimeRecoverySpecification, description: Point-in-time recovery., omit: [recoveryPeriodInDays]}
      continuousBackups.pointInTimeRecoveryEnabled:
        read: recovery.pointInTimeRecoveryDescription.pointInTimeRecoveryStatus
        trueIf: [ENABLED]
        default: false
      contributorInsights:
        type: string
        description: Whether CloudWatch Contributor Insights is on, as `ENABLE` or `DISABLE`.
        read: insights.contributorInsightsStatus
        default: DISABLE
        normalise: as_action
      resourcePolicy: {read: access.policy, compare: policy}
      tableReplicas:
        type: list of CreateReplicationGroupMemberAction
        description: The table's replicas in other regions.
        read: otherReplicas
        key: [regionName]
        default: []
        omit: [onDemandThroughputOverride, globalSecondaryIndexes.onDemandThroughputOverride]
      tableReplicas.kmsMasterKeyID: {compare: kmsKey, neverCleared: true}
      tableReplicas.tableClassOverride: {neverCleared: true}
      tableReplicas.provisionedThroughputOverride: {neverCleared: true}
      tableReplicas.globalSecondaryIndexes: {key: [indexName]}
      tableReplicas.globalSecondaryIndexes.provisionedThroughputOverride: {neverCleared: true}
    status:
      archivalSummary:
      creationDateTime:
      globalSecondaryIndexesDescriptions: {read: globalSecondaryIndexes, volatile: true}
      globalTableVersion:
      itemCount: {volatile: true}
      latestStreamARN:
      latestStreamLabel:
      replicas:
      restoreSummary:
      tableID:
      tableSizeBytes: {volatile: true}
      tableStatus:
    columns:
      - {name: ARN, path: status.ackResourceMetadata.arn, wide: true}
      - {name: CLASS, path: spec.tableClass}
      - {name: STATUS, path: status.tableStatus}
    tags:
      add: {operation: TagResource, input: *arn}
      remove: {operation: UntagResource, input: *arn}
    oneAtATime: true
    # A switch of Contributor Insights, and a resource policy, are slow to show.
    lagSeconds: 60
    update:
      - {fields: [deletionProtectionEnabled], set: UpdateTable}
      - fields: [continuousBackups.pointInTimeRecoveryEnabled]
        set: UpdateContinuousBackups
        members: {continuousBackups.pointInTimeRecoveryEnabled: pointInTimeRecoverySpecification.pointInTimeRecoveryEnabled}
      - fields: [resourcePolicy]
        set: {operation: PutResourcePolicy, input: *arn}
        members: {resourcePolicy: policy}
        clear: {operation: DeleteResourcePolicy, input: *arn}
      - {fields: [contributorInsights], set: UpdateContributorInsights, members: {contributorInsights: contributorInsightsAction}}
      - {fields: [billingMode], hook: switch_billing}
      - {fields: [provisionedThroughput.readCapacityUnits, provisionedThroughput.writeCapacityUnits], hook: set_capacity}
      - fields: [onDemandThroughput.maxReadRequestUnits, onDemandThroughput.maxWriteRequestUnits]
        set: UpdateTable
        hook: set_limits
        after: [billingMode]
      - {fields: [streamSpecification], set: UpdateTable, hook: set_stream}
      - {fields: [sseSpecification.enabled, sseSpecification.sseType, sseSpecification.kmsMasterKeyID], hook: set_encryption}
      - {fields: [tableClass], set: UpdateTable}
      - {fields: [globalSecondaryIndexes, attributeDefinitions], hook: change_indexes, after: [billingMode]}
      - {fields: [tableReplicas], hook: change_replicas, after: [streamSpecification]}
      - {fields: [timeToLive.enabled, timeToLive.attributeName], hook: set_expiry}
    state:
      path: tableStatus
      ready: [ACTIVE]
      impaired: [INACCESSIBLE_ENCRYPTION_CREDENTIALS, REPLICATION_NOT_AUTHORIZED]
      impairedIf:
        - {globalSecondaryIndexes.indexStatus: [CREATING, UPDATING, DELETING]}
        - {replicas.replicaStatus: ["*ING", "*ED", INACCESSIBLE_ENCRYPTION_CREDENTIALS]}
      failed: [ARCHIVED]
      deleting: [DELETING]
      reason: [archivalSummary.archivalReason, replicas.replicaStatusDescription]
    delete: {operation: DeleteTable, applyFirst: [deletionProtectionEnabled], hook: delete, needs: [backups]}
    errors: {notFound: [ResourceNotFoundException], duplicate: ["ValidationException: Table is already encrypted"]}
    hooks:
      adjust: adjust
      observe: observe
      provides: {otherReplicas: list of CreateReplicationGroupMemberAction}
      operations: [CreateBackup, UpdateTimeToLive]
    cloudFormation:
      differences:
        - {in: [spec.localSecondaryIndexes], because: UpdateTable has no member for them.}
        - {in: ["kinesis:*", "logs:*", "s3:*"], because: The kind has no field for Kinesis or for an import from S3.}
        - in: [kms:ListAliases, kms:RevokeGrant]
          because: Tack does not look aliases up, and DynamoDB retires its own grants.

  Backup:
    description: An on-demand backup of a DynamoDB table.
    notes:
      - A backup is data, so it is not deleted until `delete-data` is set. Use the deletion policy `retain` to remove only the object.
      - A backup that has gone is never made again, since a new one would hold other data.
      - A backup has no tags, and is found by its table and its name. So the table must not have another backup of that name.
      - The time that a backup takes is tested on Tack's own extension of moto.
    identity: [{name: arn, created: backupDetails.backupARN, as: [backupARN]}]
    arn: backupDetails.backupARN
    create: {operation: CreateBackup}
    read: {operation: DescribeBackup}
    list: {operation: ListBackups, items: backupSummaries, key: backupARN}
    find:
      - operation: ListBackups
        input: {tableName: spec.tableName}
        items: backupSummaries
        key: backupARN
        match: [{path: backupName, is: spec.backupName}]
    neverRecreate: true
    spec:
      backupName: {read: backupDetails.backupName, fixed: true}
      tableName: {read: sourceTableDetails.tableName, fixed: true}
    status:
      backupCreationDateTime: backupDetails.backupCreationDateTime
      backupExpiryDateTime: backupDetails.backupExpiryDateTime
      backupSizeBytes: {read: backupDetails.backupSizeBytes, volatile: true}
      backupStatus: backupDetails.backupStatus
      backupType: backupDetails.backupType
    columns:
      - {name: ARN, path: status.ackResourceMetadata.arn, wide: true}
      - {name: SIZE, path: status.backupSizeBytes}
      - {name: STATUS, path: status.backupStatus}
      - {name: TABLENAME, path: spec.tableName}
      - {name: TYPE, path: status.backupType}
    state: {path: backupDetails.backupStatus, ready: [AVAILABLE], gone: [DELETED]}
    # The size is hours behind, so any backup counts as holding data.
    delete: {operation: DeleteBackup, data: {a copy of a table: [backupDetails.backupARN]}}
    errors: {notFound: [BackupNotFoundException]}

  GlobalTable:
    description: A global table of version 2017.11.29, which joins tables that exist. For the current version, use a Table's `tableReplicas`.
    notes:
      - Each region needs an empty table of this name, with a stream of `NEW_AND_OLD_IMAGES`.
      - A delete takes every region out of the global table, which ends the replication. No table is deleted.
      - moto lacks this kind, so all its tests rest on Tack's own emulation.
    identity: [{name: globalTableName}]
    create: {operation: CreateGlobalTable}
    read: {operation: DescribeGlobalTable}
    list: {operation: ListGlobalTables, items: globalTables, key: globalTableName}
    spec:
      globalTableName:
      replicationGroup: {key: [regionName]}
    status: {creationDateTime, globalTableStatus}
    oneAtATime: true
    update:
      - {fields: [replicationGroup], hook: change_regions}
    state: {path: globalTableStatus, ready: [ACTIVE], deleting: [DELETING]}
    # The hook puts every region in the place of this one.
    delete: {operation: UpdateGlobalTable, input: {replicaUpdates.delete.regionName: region}, hook: dissolve}
    errors: {notFound: [GlobalTableNotFoundException], missing: [ReplicaNotFoundException]}
    cloudFormation:
      differences:
        - in: ["application-autoscaling:*", "cloudwatch:*", "kinesis:*", kms:ListAliases, kms:RevokeGrant]
          because: CloudFormation's type is of version 2019.11.21, and makes the tables too. This kind only joins them.
