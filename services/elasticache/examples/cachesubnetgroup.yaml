apiVersion: elasticache.services.k8s.aws/v1alpha1
kind: CacheSubnetGroup
metadata:
  name: cache-subnets
spec:
  cacheSubnetGroupName: caches
  cacheSubnetGroupDescription: Private subnets for caches
  subnetRefs:
    - from: {name: private-a}
    - from: {name: private-b}
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
