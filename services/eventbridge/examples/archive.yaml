apiVersion: eventbridge.services.k8s.aws/v1alpha1
kind: Archive
metadata:
  name: shop-history
spec:
  name: shop-history
  eventSourceRef: {from: {name: shop-bus}}
  description: A month of the shop's events
  retentionDays: 30
