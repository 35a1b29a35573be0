apiVersion: rds.services.k8s.aws/v1alpha1
kind: DBParameterGroup
metadata:
  name: postgres-tuning
spec:
  name: postgres-tuning
  family: postgres16
  description: Settings for PostgreSQL instances
  parameterOverrides:
    work_mem: "8192"
    max_connections: "200"
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
