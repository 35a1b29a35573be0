apiVersion: elasticache.services.k8s.aws/v1alpha1
kind: Snapshot
metadata:
  name: baskets-before-upgrade
  annotations:
    # Without this, deleting the object waits, and the snapshot stays.
    services.k8s.aws/delete-data: "true"
spec:
  snapshotName: baskets-before-upgrade
  replicationGroupRef:
    from: {name: basket-cache}
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
