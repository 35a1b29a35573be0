# The role of the application's pods. It names each resource that they may use.
apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata:
  name: shop
spec:
  variables:
    - name: bucket
      from:
        resource: {group: s3.services.k8s.aws, kind: Bucket, name: shop-invoices}
        path: .status.ackResourceMetadata.arn
    - name: password
      from:
        resource: {group: rds.services.k8s.aws, kind: DBInstance, name: shop}
        path: .status.masterUserSecret.secretARN
    - name: queue
      from:
        resource: {group: sqs.services.k8s.aws, kind: Queue, name: shop-orders}
        path: .status.ackResourceMetadata.arn
    - name: topic
      from:
        resource: {group: sns.services.k8s.aws, kind: Topic, name: shop-orders}
        path: .status.ackResourceMetadata.arn
  name: shop
  assumeRolePolicyDocument: |
    {
      "Version": "2012-10-17",
      "Statement": [
        {"Effect": "Allow", "Principal": {"Service": "pods.eks.amazonaws.com"}, "Action": ["sts:AssumeRole", "sts:TagSession"]}
      ]
    }
  inlinePolicies:
    shop: |
      {
        "Version": "2012-10-17",
        "Statement": [
          {"Effect": "Allow", "Action": ["s3:GetObject", "s3:PutObject"], "Resource": "$(bucket)/*"},
          {"Effect": "Allow", "Action": "secretsmanager:GetSecretValue", "Resource": "$(password)"},
          {"Effect": "Allow", "Action": ["sqs:ReceiveMessage", "sqs:DeleteMessage"], "Resource": "$(queue)"},
          {"Effect": "Allow", "Action": "sns:Publish", "Resource": "$(topic)"}
        ]
      }
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: PodIdentityAssociation
metadata:
  name: shop
spec:
  clusterRef: {from: {name: platform}}
  namespace: shop
  serviceAccount: shop
  roleRef: {from: {name: shop}}
