apiVersion: rds.services.k8s.aws/v1alpha1
kind: GlobalCluster
metadata:
  name: worldwide-db
spec:
  globalClusterIdentifier: worldwide
  engine: aurora-postgresql
  engineVersion: "16"
  storageEncrypted: true
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
