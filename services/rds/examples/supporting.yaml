# The role that the proxy takes, and an instance for the Aurora cluster. The subnets are among the EC2 examples.
apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata:
  name: database-role
spec:
  name: billing-proxy
  assumeRolePolicyDocument: |
    {
      "Version": "2012-10-17",
      "Statement": [{"Effect": "Allow", "Principal": {"Service": "rds.amazonaws.com"}, "Action": "sts:AssumeRole"}]
    }
  inlinePolicies:
    read-password: |
      {
        "Version": "2012-10-17",
        "Statement": [
          {
            "Effect": "Allow",
            "Action": "secretsmanager:GetSecretValue",
            "Resource": "arn:aws:secretsmanager:us-west-2:123456789012:secret:billing-AbCdEf"
          }
        ]
      }
---
apiVersion: rds.services.k8s.aws/v1alpha1
kind: DBInstance
metadata:
  name: catalog-writer
spec:
  dbInstanceIdentifier: catalog-writer
  dbClusterRef:
    from: {name: catalog-db}
  engine: aurora-postgresql
  dbInstanceClass: db.serverless
