apiVersion: elasticache.services.k8s.aws/v1alpha1
kind: ServerlessCache
metadata:
  name: price-cache
spec:
  serverlessCacheName: prices
  description: Prices by product
  engine: valkey
  majorEngineVersion: "7"
  cacheUsageLimits:
    dataStorage: {maximum: 10, unit: GB}
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
