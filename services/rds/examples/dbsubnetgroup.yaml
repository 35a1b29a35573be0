apiVersion: rds.services.k8s.aws/v1alpha1
kind: DBSubnetGroup
metadata:
  name: database-subnets
spec:
  name: databases
  description: Private subnets for databases
  subnetRefs:
    - from: {name: private-a}
    - from: {name: private-b}
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
