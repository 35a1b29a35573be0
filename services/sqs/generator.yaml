# yaml-language-server: $schema=../../generator/hints.schema.json
format: 2
service: sqs
sdk: 1.126.0

errors:
  notFound: [AWS.SimpleQueueService.NonExistentQueue, QueueDoesNotExist]
  terminal: [InvalidAttributeName, InvalidAttributeValue, InvalidParameterValue]

shared:
  off: &off {default: "false", omitDefault: true, compare: ignoreCase}

kinds:
  Queue:
    description: An SQS queue.
    notes:
      - A queue that holds messages, also delayed ones or ones in flight, is not deleted until it is empty or `delete-data` is set.
      - A KMS key takes the place of SQS's own encryption. When the key is removed, that comes back on, unless `sqsManagedSSEEnabled` is false.
      - "`kmsDataKeyReusePeriodSeconds` counts only beside a key."
      - SQS keeps a deleted queue's name blocked for a minute.
    identity: [{name: queueURL}]
    create: {operation: CreateQueue, unique: true}
    read: {operation: GetQueueAttributes, input: {attributeNames: {value: All}}}
    reads:
      tagged: {operation: ListQueueTags}
    arn: attributes.QueueArn
    uniqueID: attributes.CreatedTimestamp
    list: {operation: ListQueues}
    find:
      - {operation: GetQueueUrl, input: {queueName: spec.queueName}}
    spec:
      queueName: {read: attributes.QueueArn, via: lastSegment, fixed: true, locked: true}
      contentBasedDeduplication: {attribute: ContentBasedDeduplication, <<: *off}
      deduplicationScope: {attribute: DeduplicationScope, default: queue, omitDefault: true}
      delaySeconds: {attribute: DelaySeconds, default: "0", lateInit: true}
      fifoQueue: {attribute: FifoQueue, <<: *off, fixed: true}
      fifoThroughputLimit: {attribute: FifoThroughputLimit, default: perQueue, omitDefault: true}
      kmsDataKeyReusePeriodSeconds: {attribute: KmsDataKeyReusePeriodSeconds, default: "300"}
      kmsMasterKeyID: {attribute: KmsMasterKeyId, default: "", ref: {to: kms/Key, value: status.keyID}}
      maximumMessageSize: {attribute: MaximumMessageSize, default: "1048576", lateInit: true}
      messageRetentionPeriod: {attribute: MessageRetentionPeriod, default: "345600", lateInit: true}
      policy: {attribute: Policy, compare: policy, default: "", ref: {to: iam/Policy, value: spec.policyDocument}}
      receiveMessageWaitTimeSeconds: {attribute: ReceiveMessageWaitTimeSeconds, default: "0", lateInit: true}
      redriveAllowPolicy: {attribute: RedriveAllowPolicy, compare: looseDocument, default: ""}
      redrivePolicy: {attribute: RedrivePolicy, compare: looseDocument, default: ""}
      sqsManagedSSEEnabled: {attribute: SqsManagedSseEnabled, default: "true", compare: ignoreCase, lateInit: true}
      visibilityTimeout: {attribute: VisibilityTimeout, default: "30", lateInit: true}
    status: {queueARN: attributes.QueueArn, queueURL}
    columns:
      - {name: DelaySeconds, path: spec.delaySeconds}
      - {name: maximumMessageSize, path: spec.maximumMessageSize, wide: true}
      - {name: messageRetentionPeriod, path: spec.messageRetentionPeriod, wide: true}
      - {name: receiveMessageWaitTimeSeconds, path: spec.receiveMessageWaitTimeSeconds, wide: true}
      - {name: visibilityTimeout, path: spec.visibilityTimeout}
    tags: {add: TagQueue, remove: UntagQueue, read: tagged.tags}
    update:
      - set: SetQueueAttributes
        hook: keep_encrypted
        fields:
          - contentBasedDeduplication
          - deduplicationScope
          - delaySeconds
          - fifoThroughputLimit
          - kmsDataKeyReusePeriodSeconds
          - kmsMasterKeyID
          - maximumMessageSize
          - messageRetentionPeriod
          - policy
          - receiveMessageWaitTimeSeconds
          - redriveAllowPolicy
          - redrivePolicy
          - sqsManagedSSEEnabled
          - visibilityTimeout
    delete:
      operation: DeleteQueue
      data:
        messages:
          - attributes.ApproximateNumberOfMessages
          - attributes.ApproximateNumberOfMessagesDelayed
          - attributes.ApproximateNumberOfMessagesNotVisible
    hooks: {adjust: prefer_key}
