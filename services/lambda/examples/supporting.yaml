apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata:
  name: thumbnailer
spec:
  name: thumbnailer
  assumeRolePolicyDocument: |
    {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": {"Service": "lambda.amazonaws.com"}, "Action": "sts:AssumeRole"}]}
  inlinePolicies:
    read-orders: |
      {
        "Version": "2012-10-17",
        "Statement": [
          {
            "Effect": "Allow",
            "Action": ["sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes"],
            "Resource": "arn:aws:sqs:us-west-2:123456789012:orders"
          }
        ]
      }
