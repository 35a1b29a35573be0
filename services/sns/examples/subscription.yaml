apiVersion: sns.services.k8s.aws/v1alpha1
kind: Subscription
metadata:
  name: paid-orders
spec:
  topicRef:
    from: {name: order-events}
  protocol: sqs
  endpoint: arn:aws:sqs:us-west-2:123456789012:orders # This field has no Ref: use your account's ID.
  rawMessageDelivery: "true"
  filterPolicy: |
    {"state": ["paid"]}
