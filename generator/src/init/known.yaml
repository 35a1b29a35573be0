# What an example needs and its model does not say: members that are required only in some combination, and text
# with a grammar of its own. Keyed by the service's ID and the kind.
Application Auto Scaling/ScalableTarget: {serviceNamespace: dynamodb, resourceID: table/example, scalableDimension: "dynamodb:table:ReadCapacityUnits", minCapacity: 1, maxCapacity: 2}
DynamoDB/Table:
  attributeDefinitions: [{attributeName: id, attributeType: S}]
  keySchema: [{attributeName: id, keyType: HASH}]
  billingMode: PAY_PER_REQUEST
EventBridge/Rule: {eventBusName: default, scheduleExpression: rate(1 day)}
Kinesis/Stream: {shardCount: 1}
KMS/Alias: {aliasName: alias/example}
Secrets Manager/ResourcePolicy: {policyName: default}
SFN/StateMachine: {definition: '{"StartAt": "Done", "States": {"Done": {"Type": "Succeed"}}}'}
SSM/Parameter: {type: String}
CloudWatch/Dashboard: {dashboardBody: '{"widgets": []}'}
