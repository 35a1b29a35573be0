apiVersion: dynamodb.services.k8s.aws/v1alpha1
kind: Table
metadata:
  name: carts
spec:
  tableName: carts
  billingMode: PAY_PER_REQUEST
  attributeDefinitions:
    - {attributeName: id, attributeType: S}
    - {attributeName: customer, attributeType: S}
  keySchema:
    - {attributeName: id, keyType: HASH}
  globalSecondaryIndexes:
    - indexName: by-customer
      keySchema:
        - {attributeName: customer, keyType: HASH}
      projection:
        projectionType: ALL
  timeToLive:
    enabled: true
    attributeName: expires
  continuousBackups:
    pointInTimeRecoveryEnabled: true
  tags:
    - key: team
      value: shop
