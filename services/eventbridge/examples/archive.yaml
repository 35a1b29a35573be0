apiVersion: eventbridge.services.k8s.aws/v1alpha1
kind: Archive
metadata:
  name: shop-history
  annotations:
    # Without this, a delete waits a day for AWS to count the events, and goes ahead only if there are none.
    services.k8s.aws/delete-data: "true"
spec:
  name: shop-history
  eventSourceRef: {from: {name: shop-bus}}
  description: A month of the shop's events
  retentionDays: 30
