apiVersion: rds.services.k8s.aws/v1alpha1
kind: DBProxy
metadata:
  name: billing-proxy
spec:
  name: billing
  engineFamily: POSTGRESQL
  requireTLS: true
  auth:
    - authScheme: SECRETS
      secretARN: arn:aws:secretsmanager:us-west-2:123456789012:secret:billing-AbCdEf
  roleRef:
    from: {name: database-role}
  vpcSubnetRefs:
    - from: {name: private-a}
    - from: {name: private-b}
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
