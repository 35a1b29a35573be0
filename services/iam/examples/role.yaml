apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata:
  name: reporter
spec:
  name: reporter
  description: Builds the nightly reports
  assumeRolePolicyDocument: |
    {
      "Version": "2012-10-17",
      "Statement": [
        {
          "Effect": "Allow",
          "Principal": {"Service": ["ec2.amazonaws.com", "pods.eks.amazonaws.com"]},
          "Action": ["sts:AssumeRole", "sts:TagSession"]
        }
      ]
    }
  policyRefs:
    - from: {name: read-reports}
  inlinePolicies:
    publish-metrics: |
      {
        "Version": "2012-10-17",
        "Statement": [{"Effect": "Allow", "Action": "cloudwatch:PutMetricData", "Resource": "*"}]
      }
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
