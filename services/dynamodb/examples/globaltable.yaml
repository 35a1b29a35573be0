apiVersion: dynamodb.services.k8s.aws/v1alpha1
kind: GlobalTable
metadata:
  name: sessions-everywhere
spec:
  globalTableName: sessions
  replicationGroup:
    - regionName: us-west-2
