objects:
  - apiVersion: dynamodb.services.k8s.aws/v1alpha1
    kind: Table
    metadata: {name: sessions}
    spec:
      tableName: sessions
      billingMode: PAY_PER_REQUEST
      attributeDefinitions: [{attributeName: id, attributeType: S}]
      keySchema: [{attributeName: id, keyType: HASH}]
      streamSpecification: {streamEnabled: true, streamViewType: NEW_AND_OLD_IMAGES}

read:
  group: {call: describe_global_table, with: {GlobalTableName: sessions}, take: GlobalTableDescription}

created:
  group: {GlobalTableArn: $status.ackResourceMetadata.arn, ReplicationGroup: [{RegionName: us-west-2}]}

fixed:
  - {globalTableName: renamed}

adopt: {globalTableName: sessions}

untested:
  replicationGroup: Another region needs a table there, which test_dynamodb.py makes.
