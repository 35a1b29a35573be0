apiVersion: eventbridge.services.k8s.aws/v1alpha1
kind: Rule
metadata:
  name: route-paid-orders
spec:
  name: paid-orders
  eventBusRef: {from: {name: shop-bus}}
  description: Tells billing of each paid order
  eventPattern: |
    {"source": ["shop"], "detail": {"state": ["paid"]}}
  targets:
    - id: billing
      arn: arn:aws:sqs:us-west-2:123456789012:billing
      inputPath: $.detail
  tags:
    - {key: team, value: platform}
