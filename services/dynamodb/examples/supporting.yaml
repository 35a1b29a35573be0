apiVersion: dynamodb.services.k8s.aws/v1alpha1
kind: Table
metadata:
  name: sessions
spec:
  tableName: sessions
  billingMode: PAY_PER_REQUEST
  attributeDefinitions:
    - {attributeName: id, attributeType: S}
  keySchema:
    - {attributeName: id, keyType: HASH}
  streamSpecification:
    streamEnabled: true
    streamViewType: NEW_AND_OLD_IMAGES
