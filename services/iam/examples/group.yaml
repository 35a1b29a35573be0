apiVersion: iam.services.k8s.aws/v1alpha1
kind: Group
metadata:
  name: analysts
spec:
  name: analysts
  policyRefs:
    - from: {name: read-reports}
  inlinePolicies:
    query: |
      {
        "Version": "2012-10-17",
        "Statement": [{"Effect": "Allow", "Action": "athena:StartQueryExecution", "Resource": "*"}]
      }
