apiVersion: elasticache.services.k8s.aws/v1alpha1
kind: ServerlessCacheSnapshot
metadata:
  name: prices-before-sale
  annotations:
    # Without this, deleting the object waits, and the snapshot stays.
    services.k8s.aws/delete-data: "true"
spec:
  serverlessCacheSnapshotName: prices-before-sale
  serverlessCacheRef:
    from: {name: price-cache}
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
