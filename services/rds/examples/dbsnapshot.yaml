apiVersion: rds.services.k8s.aws/v1alpha1
kind: DBSnapshot
metadata:
  name: billing-before-upgrade
  annotations:
    # Without this, deleting the object waits, and the snapshot stays.
    services.k8s.aws/delete-data: "true"
spec:
  dbSnapshotIdentifier: billing-before-upgrade
  dbInstanceIdentifierRef:
    from: {name: billing-db}
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
