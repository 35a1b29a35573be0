objects:
  - apiVersion: sqs.services.k8s.aws/v1alpha1
    kind: Queue
    metadata: {name: failed-orders}
    spec:
      queueName: failed-orders

read:
  queue: {call: get_queue_attributes, with: {QueueUrl: $status.queueURL, AttributeNames: [All]}, take: Attributes}
  labels: {call: list_queue_tags, with: {QueueUrl: $status.queueURL}, take: Tags}
tags: labels

created:
  queue:
    QueueArn: $status.queueARN
    VisibilityTimeout: "120"
    MessageRetentionPeriod: "86400"
    Policy: {Statement: [{Principal: {Service: sns.amazonaws.com}}]}

drift:
  - {call: set_queue_attributes, with: {QueueUrl: $status.queueURL, Attributes: {VisibilityTimeout: "5"}}}

fixed:
  - {fifoQueue: "true"}
  - {queueName: renamed}

edits:
  - spec:
      delaySeconds: "10"
      maximumMessageSize: "2048"
      messageRetentionPeriod: "3600"
      receiveMessageWaitTimeSeconds: "20"
      visibilityTimeout: "60"
      sqsManagedSSEEnabled: "false"
      redrivePolicy: '{"deadLetterTargetArn": "arn:aws:sqs:us-west-2:123456789012:failed-orders", "maxReceiveCount": 5}'
      redriveAllowPolicy: '{"redrivePermission": "denyAll"}'
      policy: |
        {
          "Version": "2012-10-17",
          "Statement": [{"Effect": "Allow", "Principal": {"Service": "events.amazonaws.com"}, "Action": "sqs:SendMessage", "Resource": "*"}]
        }
    shows:
      queue:
        DelaySeconds: "10"
        MaximumMessageSize: "2048"
        MessageRetentionPeriod: "3600"
        ReceiveMessageWaitTimeSeconds: "20"
        VisibilityTimeout: "60"
        SqsManagedSseEnabled: "false"
        RedrivePolicy: {deadLetterTargetArn: $Queue/failed-orders.status.queueARN, maxReceiveCount: 5}
        RedriveAllowPolicy: {redrivePermission: denyAll}
        Policy: {Statement: [{Principal: {Service: events.amazonaws.com}}]}
  - spec: {kmsMasterKeyID: alias/aws/sqs, kmsDataKeyReusePeriodSeconds: "600"}
    shows:
      queue: {KmsMasterKeyId: alias/aws/sqs, KmsDataKeyReusePeriodSeconds: "600"}
  - spec:
      delaySeconds: null
      maximumMessageSize: null
      messageRetentionPeriod: null
      receiveMessageWaitTimeSeconds: null
      visibilityTimeout: null
      redrivePolicy: null
      redriveAllowPolicy: null
      policy: null
      kmsMasterKeyID: null
      kmsDataKeyReusePeriodSeconds: null
      sqsManagedSSEEnabled: null
    shows:
      queue:
        SqsManagedSseEnabled: "true"
        DelaySeconds: "0"
        MaximumMessageSize: "1048576"
        MessageRetentionPeriod: "345600"
        ReceiveMessageWaitTimeSeconds: "0"
        VisibilityTimeout: "30"
        RedrivePolicy: null
        RedriveAllowPolicy: null
        Policy: null
        KmsMasterKeyId: null
  - spec: {tags: {team: payments, stage: null, reviewed: ''}}
  - spec: {tags: null}

adopt: {queueURL: $status.queueURL}

variants:
  fifo:
    spec: {queueName: orders.fifo, fifoQueue: "true", policy: null}
    created:
      queue: {FifoQueue: "true", ContentBasedDeduplication: "false"}
    edits:
      - spec: {contentBasedDeduplication: "true", deduplicationScope: messageGroup, fifoThroughputLimit: perMessageGroupId}
        shows:
          queue: {ContentBasedDeduplication: "true", DeduplicationScope: messageGroup, FifoThroughputLimit: perMessageGroupId}
      - spec: {contentBasedDeduplication: null, deduplicationScope: null, fifoThroughputLimit: null}
        shows:
          queue: {ContentBasedDeduplication: "false", DeduplicationScope: queue, FifoThroughputLimit: perQueue}
  key:
    spec: {sqsManagedSSEEnabled: "true", kmsDataKeyReusePeriodSeconds: "900"}
    edits:
      - spec: {kmsMasterKeyID: alias/aws/sqs}
        shows:
          queue: {KmsMasterKeyId: alias/aws/sqs, KmsDataKeyReusePeriodSeconds: "900", SqsManagedSseEnabled: "false"}
      - spec: {sqsManagedSSEEnabled: null}
        shows:
          queue.KmsMasterKeyId: alias/aws/sqs
      - spec: {kmsMasterKeyID: null}
        shows:
          queue: {KmsMasterKeyId: null, SqsManagedSseEnabled: "true"}
