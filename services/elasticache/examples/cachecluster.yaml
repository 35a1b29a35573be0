apiVersion: elasticache.services.k8s.aws/v1alpha1
kind: CacheCluster
metadata:
  name: page-cache
  annotations:
    # Without this, deleting the object waits, because AWS takes no snapshot of Memcached.
    services.k8s.aws/delete-data: "true"
spec:
  cacheClusterID: pages
  engine: memcached
  engineVersion: 1.6.17
  cacheNodeType: cache.t4g.micro
  numCacheNodes: 2
  cacheSubnetGroupRef:
    from: {name: cache-subnets}
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
