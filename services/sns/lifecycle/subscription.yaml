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
  # SNS keeps a scope that it does not show.
  - spec: {filterPolicy: '{"order": {"state": ["paid"]}}', filterPolicyScope: MessageBody}
  - spec: {filterPolicy: null}
  - spec: {filterPolicy: '{"state": ["paid"]}', filterPolicyScope: null}
    shows:
      subscription: {FilterPolicy: {state: [paid]}, FilterPolicyScope: MessageAttributes}

adopt: {arn: $status.ackResourceMetadata.arn}

variants:
  webhook:
    spec: {protocol: https, endpoint: "https://hooks.example.com/orders", rawMessageDelivery: null}
    created:
      subscription: {Protocol: https, PendingConfirmation: "true"}
    edits:
      - before:
          - {call: confirm_subscription, with: {TopicArn: $Topic/order-events.status.topicARN, Token: $spec.endpoint}}
        spec:
          rawMessageDelivery: "true"
          deliveryPolicy: '{"throttlePolicy": {"maxReceivesPerSecond": 5}}'
        shows:
          subscription: {RawMessageDelivery: "true", DeliveryPolicy: {throttlePolicy: {maxReceivesPerSecond: 5}}}
      - spec: {deliveryPolicy: null}
        shows:
          subscription.DeliveryPolicy: null
    adopt: {} # SNS cannot delete a subscription that was never confirmed.
  firehose:
    spec:
      protocol: firehose
      endpoint: arn:aws:firehose:us-west-2:123456789012:deliverystream/orders
      subscriptionRoleARN: arn:aws:iam::123456789012:role/deliver-orders
    edits:
      - spec: {subscriptionRoleARN: "arn:aws:iam::123456789012:role/deliver-everything"}
        shows:
          subscription.SubscriptionRoleArn: $spec.subscriptionRoleARN
