objects:
  - apiVersion: sqs.services.k8s.aws/v1alpha1
    kind: Queue
    metadata: {name: inbox}
    spec:
      queueName: orders
  - apiVersion: sqs.services.k8s.aws/v1alpha1
    kind: Queue
    metadata: {name: undelivered}
    spec:
      queueName: undelivered

read:
  subscription:
    call: get_subscription_attributes
    with: {SubscriptionArn: $status.ackResourceMetadata.arn}
    take: Attributes

created:
  subscription:
    TopicArn: $Topic/order-events.status.topicARN
    Protocol: sqs
    Endpoint: $Queue/inbox.status.queueARN
    RawMessageDelivery: "true"
    FilterPolicy: {state: [paid]}

drift:
  - call: set_subscription_attributes
    with: {SubscriptionArn: $status.ackResourceMetadata.arn, AttributeName: RawMessageDelivery, AttributeValue: "false"}

fixed:
  - {protocol: lambda}

edits:
  - spec:
      filterPolicy: '{"state": ["paid", "refunded"]}'
      filterPolicyScope: MessageBody
      redrivePolicy: '{"deadLetterTargetArn": "arn:aws:sqs:us-west-2:123456789012:undelivered"}'
    shows:
      subscription:
        FilterPolicy: {state: [paid, refunded]}
        FilterPolicyScope: MessageBody
        RedrivePolicy: {deadLetterTargetArn: $Queue/undelivered.status.queueARN}
  - spec: {filterPolicyScope: null, redrivePolicy: null, rawMessageDelivery: null}
    shows:
      subscription: {FilterPolicyScope: MessageAttributes, RedrivePolicy: null, RawMessageDelivery: "false"}
  - spec: {filterPolicy: null}
    shows:
      subscription.FilterPolicy: {state: null}

adopt: {arn: $status.ackResourceMetadata.arn}
