apiVersion: iam.services.k8s.aws/v1alpha1
kind: User
metadata:
  name: report-uploader
spec:
  name: report-uploader
  policyRefs:
    - from: {name: read-reports}
  inlinePolicies:
    upload: |
      {
        "Version": "2012-10-17",
        "Statement": [{"Effect": "Allow", "Action": "s3:PutObject", "Resource": "arn:aws:s3:::reports/*"}]
      }
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
