read:
  table: {call: describe_table, with: &table {TableName: $spec.tableName}, take: Table}
  expiry: {call: describe_time_to_live, with: *table, take: TimeToLiveDescription}
  recovery:
    call: describe_continuous_backups
    with: *table
    take: ContinuousBackupsDescription.PointInTimeRecoveryDescription.PointInTimeRecoveryStatus
  insights: {call: describe_contributor_insights, with: *table, take: ContributorInsightsStatus}
  policy: {call: get_resource_policy, with: &arn {ResourceArn: $read.table.TableArn}, take: Policy, absent: PolicyNotFoundException}
  labels: {call: list_tags_of_resource, with: *arn, take: Tags}
tags: labels

created:
  table:
    TableId: $status.tableID
    BillingModeSummary: {BillingMode: PAY_PER_REQUEST}
    GlobalSecondaryIndexes: [{IndexName: by-customer, IndexStatus: ACTIVE}]
  expiry: {AttributeName: expires}
  recovery: ENABLED

drift:
  - call: update_continuous_backups
    with: {TableName: $spec.tableName, PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: false}}

fixed:
  - {tableName: renamed}
  - {keySchema: [{attributeName: customer, keyType: HASH}]}
  - {attributeDefinitions: [{attributeName: id, attributeType: "N"}, {attributeName: customer, attributeType: S}]}
  - {billingMode: null}

edits:
  - spec:
      deletionProtectionEnabled: true
      continuousBackups: null
      timeToLive: {attributeName: ends}
      tags: [{key: stage, value: test}]
    shows: {table.DeletionProtectionEnabled: true, recovery: DISABLED, expiry.AttributeName: ends}
  - spec: {deletionProtectionEnabled: null, timeToLive: null, tags: null}
    shows:
      table.DeletionProtectionEnabled: false
      starts_with(expiry.TimeToLiveStatus, 'DISABL'): true
  - spec:
      contributorInsights: ENABLE
      resourcePolicy: |
        {"Version": "2012-10-17", "Statement": [{"Sid": "Reports", "Effect": "Allow", "Action": "dynamodb:Query",
          "Principal": {"AWS": "arn:aws:iam::123456789012:root"}, "Resource": "*"}]}
    shows:
      policy: {Statement: [{Sid: Reports}]}
      starts_with(insights, 'ENABL'): true
  - spec: {contributorInsights: null, resourcePolicy: null}
    shows:
      policy: null
      starts_with(insights, 'DISABL'): true
  - spec:
      onDemandThroughput: {maxReadRequestUnits: 100, maxWriteRequestUnits: 50}
      sseSpecification:
        enabled: true
        sseType: KMS
        kmsMasterKeyID: &key arn:aws:kms:us-west-2:123456789012:key/11111111-2222-3333-4444-555555555555
      tableClass: STANDARD_INFREQUENT_ACCESS
    shows:
      table:
        OnDemandThroughput: {MaxReadRequestUnits: 100, MaxWriteRequestUnits: 50}
        SSEDescription: {KMSMasterKeyArn: *key}
        TableClassSummary: {TableClass: STANDARD_INFREQUENT_ACCESS}
  - spec: {onDemandThroughput: null, sseSpecification: null, tableClass: null}
    shows:
      table:
        OnDemandThroughput: {MaxReadRequestUnits: -1, MaxWriteRequestUnits: -1}
        SSEDescription: null
        TableClassSummary: {TableClass: STANDARD}
  - spec:
      streamSpecification: {streamEnabled: true, streamViewType: NEW_AND_OLD_IMAGES}
      tableReplicas: [{regionName: eu-west-1}]
    shows:
      table:
        Replicas: [{RegionName: eu-west-1, ReplicaStatus: ACTIVE}]
        StreamSpecification: {StreamViewType: NEW_AND_OLD_IMAGES}
  - spec: {tableReplicas: null}
    shows: {table.Replicas: []}
  - spec:
      billingMode: PROVISIONED
      provisionedThroughput: {readCapacityUnits: 5, writeCapacityUnits: 4}
      attributeDefinitions: [{attributeName: id, attributeType: S}, {attributeName: day, attributeType: "N"}]
      globalSecondaryIndexes:
        - indexName: by-day
          keySchema: [{attributeName: day, keyType: HASH}]
          projection: {projectionType: KEYS_ONLY}
          provisionedThroughput: {readCapacityUnits: 3, writeCapacityUnits: 2}
    shows:
      table:
        ProvisionedThroughput: {ReadCapacityUnits: 5, WriteCapacityUnits: 4}
        GlobalSecondaryIndexes: [{IndexName: by-day, ProvisionedThroughput: {ReadCapacityUnits: 3, WriteCapacityUnits: 2}}]
  - spec:
      provisionedThroughput: {readCapacityUnits: 8}
      streamSpecification: null
      attributeDefinitions: [{attributeName: id, attributeType: S}]
      globalSecondaryIndexes: null
    shows:
      table:
        ProvisionedThroughput: {ReadCapacityUnits: 8, WriteCapacityUnits: 4}
        GlobalSecondaryIndexes: []
        StreamSpecification: null
  - spec:
      continuousBackups: {pointInTimeRecoveryEnabled: true}
      timeToLive: {enabled: true, attributeName: expires}
    shows: {expiry.AttributeName: expires, recovery: ENABLED}

adopt: {tableName: $spec.tableName}
