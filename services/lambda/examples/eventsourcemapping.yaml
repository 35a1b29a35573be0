apiVersion: lambda.services.k8s.aws/v1alpha1
kind: EventSourceMapping
metadata:
  name: orders-to-thumbnails
spec:
  functionRef:
    from: {name: thumbnails}
  eventSourceARN: arn:aws:sqs:us-west-2:123456789012:orders
  batchSize: 5
  enabled: true
  tags:
    team: platform
    stage: test
