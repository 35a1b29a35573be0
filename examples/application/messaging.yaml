# Orders go from a topic into a queue, and after five failed tries into a dead-letter queue.
apiVersion: sns.services.k8s.aws/v1alpha1
kind: Topic
metadata:
  name: shop-orders
spec:
  name: shop-orders
---
apiVersion: sqs.services.k8s.aws/v1alpha1
kind: Queue
metadata:
  name: shop-orders-failed
spec:
  queueName: shop-orders-failed
  messageRetentionPeriod: "1209600"
---
apiVersion: sqs.services.k8s.aws/v1alpha1
kind: Queue
metadata:
  name: shop-orders
spec:
  variables:
    - name: failed
      from:
        resource: {group: sqs.services.k8s.aws, kind: Queue, name: shop-orders-failed}
        path: .status.ackResourceMetadata.arn
    - name: topic
      from:
        resource: {group: sns.services.k8s.aws, kind: Topic, name: shop-orders}
        path: .status.ackResourceMetadata.arn
  queueName: shop-orders
  redrivePolicy: |
    {"deadLetterTargetArn": "$(failed)", "maxReceiveCount": 5}
  # An object cannot be its own source, so the queue's ARN is spelled from the built-in variables.
  policy: |
    {
      "Version": "2012-10-17",
      "Statement": [
        {
          "Effect": "Allow",
          "Principal": {"Service": "sns.amazonaws.com"},
          "Action": "sqs:SendMessage",
          "Resource": "arn:$(aws.partition):sqs:$(aws.region):$(aws.accountID):shop-orders",
          "Condition": {"ArnEquals": {"aws:SourceArn": "$(topic)"}}
        }
      ]
    }
---
apiVersion: sns.services.k8s.aws/v1alpha1
kind: Subscription
metadata:
  name: shop-orders
spec:
  variables:
    - name: queue
      from:
        resource: {group: sqs.services.k8s.aws, kind: Queue, name: shop-orders}
        path: .status.ackResourceMetadata.arn
  topicRef: {from: {name: shop-orders}}
  protocol: sqs
  endpoint: $(queue)
  rawMessageDelivery: "true"
