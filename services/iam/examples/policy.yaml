apiVersion: iam.services.k8s.aws/v1alpha1
kind: Policy
metadata:
  name: read-reports
spec:
  name: read-reports
  description: Read the reports bucket
  policyDocument: |
    {
      "Version": "2012-10-17",
      "Statement": [
        {
          "Effect": "Allow",
          "Action": ["s3:GetObject", "s3:ListBucket"],
          "Resource": ["arn:aws:s3:::reports", "arn:aws:s3:::reports/*"]
        }
      ]
    }
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
