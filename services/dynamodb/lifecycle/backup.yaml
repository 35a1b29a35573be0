objects:
  - apiVersion: dynamodb.services.k8s.aws/v1alpha1
    kind: Table
    metadata: {name: sessions}
    spec:
      tableName: sessions
      billingMode: PAY_PER_REQUEST
      attributeDefinitions: [{attributeName: id, attributeType: S}]
      keySchema: [{attributeName: id, keyType: HASH}]

read:
  backup: {call: describe_backup, with: {BackupArn: $status.ackResourceMetadata.arn}, take: BackupDescription}

created:
  backup:
    BackupDetails: {BackupName: before-migration, BackupStatus: AVAILABLE}
    SourceTableDetails: {TableName: sessions}

fixed:
  - {backupName: renamed}
  - {tableName: other}

adopt: {arn: $status.ackResourceMetadata.arn}
