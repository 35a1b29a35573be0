apiVersion: cloudwatchlogs.services.k8s.aws/v1alpha1
kind: LogGroup
metadata:
  name: shop-logs
spec:
  name: /apps/shop
  retentionDays: 30
  tags:
    team: platform
