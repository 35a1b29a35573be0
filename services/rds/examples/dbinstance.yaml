apiVersion: rds.services.k8s.aws/v1alpha1
kind: DBInstance
metadata:
  name: billing-db
spec:
  dbInstanceIdentifier: billing
  engine: postgres
  engineVersion: "16"
  dbInstanceClass: db.t4g.micro
  allocatedStorage: 20
  storageEncrypted: true
  backupRetentionPeriod: 7
  masterUsername: app
  # RDS keeps the password in Secrets Manager. For one of your own, give `masterUserPassword: {name: ..., key: ...}`.
  manageMasterUserPassword: true
  dbSubnetGroupRef:
    from: {name: database-subnets}
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
