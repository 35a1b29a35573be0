apiVersion: rds.services.k8s.aws/v1alpha1
kind: DBClusterParameterGroup
metadata:
  name: aurora-tuning
spec:
  name: aurora-tuning
  family: aurora-postgresql16
  description: Settings for Aurora clusters
  parameterOverrides:
    rds.force_ssl: "1"
    rds.logical_replication: "1"
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
