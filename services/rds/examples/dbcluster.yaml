apiVersion: rds.services.k8s.aws/v1alpha1
kind: DBCluster
metadata:
  name: catalog-db
spec:
  dbClusterIdentifier: catalog
  engine: aurora-postgresql
  engineVersion: "16"
  databaseName: catalog
  storageEncrypted: true
  backupRetentionPeriod: 7
  masterUsername: app
  # RDS keeps the password in Secrets Manager. For one of your own, give `masterUserPassword: {name: ..., key: ...}`.
  manageMasterUserPassword: true
  serverlessV2ScalingConfiguration: {minCapacity: 0.5, maxCapacity: 4}
  dbSubnetGroupRef:
    from: {name: database-subnets}
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
