apiVersion: sqs.services.k8s.aws/v1alpha1
kind: Queue
metadata:
  name: orders
spec:
  queueName: orders
  visibilityTimeout: "120"
  messageRetentionPeriod: "86400"
  policy: |
    {
      "Version": "2012-10-17",
      "Statement": [
        {
          "Effect": "Allow",
          "Principal": {"Service": "sns.amazonaws.com"},
          "Action": "sqs:SendMessage",
          "Resource": "arn:aws:sqs:us-west-2:123456789012:orders",
          "Condition": {"ArnEquals": {"aws:SourceArn": "arn:aws:sns:us-west-2:123456789012:order-events"}}
        }
      ]
    }
  tags:
    team: platform
    stage: test
