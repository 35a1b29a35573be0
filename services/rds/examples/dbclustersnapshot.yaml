apiVersion: rds.services.k8s.aws/v1alpha1
kind: DBClusterSnapshot
metadata:
  name: catalog-before-upgrade
  annotations:
    # Without this, deleting the object waits, and the snapshot stays.
    services.k8s.aws/delete-data: "true"
spec:
  dbClusterSnapshotIdentifier: catalog-before-upgrade
  dbClusterIdentifierRef:
    from: {name: catalog-db}
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
