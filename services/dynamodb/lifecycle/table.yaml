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
      contributorInsights: ENABLE
      onDemandThroughput: {maxReadRequestUnits: 100, maxWriteRequestUnits: 50}
      resourcePolicy: |
        {"Version": "2012-10-17", "Statement": [{"Sid": "Reports", "Effect": "Allow", "Action": "dynamodb:Query",
          "Principal": {"AWS": "arn:aws:iam::123456789012:root"}, "Resource": "*"}]}
      sseSpecification:
        enabled: true
        sseType: KMS
        kmsMasterKeyID: &key arn:aws:kms:us-west-2:123456789012:key/11111111-2222-3333-4444-555555555555
      streamSpecification: {streamEnabled: true, streamViewType: NEW_AND_OLD_IMAGES}
      tableClass: STANDARD_INFREQUENT_ACCESS
      tableReplicas: [{regionName: eu-west-1}]
      timeToLive: {attributeName: ends}
      tags: [{key: stage, value: test}]
    shows:
      table:
        DeletionProtectionEnabled: true
        OnDemandThroughput: {MaxReadRequestUnits: 100, MaxWriteRequestUnits: 50}
        Replicas: [{RegionName: eu-west-1, ReplicaStatus: ACTIVE}]
        SSEDescription: {KMSMasterKeyArn: *key}
        StreamSpecification: {StreamViewType: NEW_AND_OLD_IMAGES}
        TableClassSummary: {TableClass: STANDARD_INFREQUENT_ACCESS}
      expiry: {AttributeName: ends}
      policy: {Statement: [{Sid: Reports}]}
      starts_with(insights, 'ENABL'): true
  - spec:
      continuousBackups: null
      contributorInsights: null
      deletionProtectionEnabled: null
      onDemandThroughput: null
      resourcePolicy: null
      sseSpecification: null
      streamSpecification: null
      tableClass: null
      tableReplicas: null
      timeToLive: null
      tags: null
    shows:
      table:
        DeletionProtectionEnabled: false
        OnDemandThroughput: {MaxReadRequestUnits: -1, MaxWriteRequestUnits: -1}
        Replicas: []
        SSEDescription: null
        StreamSpecification: null
        TableClassSummary: {TableClass: STANDARD}
      recovery: DISABLED
      policy: null
      starts_with(expiry.TimeToLiveStatus, 'DISABL'): true
      starts_with(insights, 'DISABL'): true
  - spec:
      continuousBackups: {pointInTimeRecoveryEnabled: true}
      timeToLive: {enabled: true, attributeName: expires}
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
      expiry: {AttributeName: expires}
      recovery: ENABLED
  - spec:
      provisionedThroughput: {readCapacityUnits: 8}
      attributeDefinitions: [{attributeName: id, attributeType: S}]
      globalSecondaryIndexes: null
    shows:
      table: {ProvisionedThroughput: {ReadCapacityUnits: 8, WriteCapacityUnits: 4}, GlobalSecondaryIndexes: []}

adopt: {tableName: $spec.tableName}
