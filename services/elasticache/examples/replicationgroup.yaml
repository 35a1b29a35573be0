apiVersion: elasticache.services.k8s.aws/v1alpha1
kind: ReplicationGroup
metadata:
  name: basket-cache
spec:
  replicationGroupID: baskets
  description: Shopping baskets
  engine: valkey
  engineVersion: "7.2"
  cacheNodeType: cache.t4g.micro
  replicasPerNodeGroup: 1
  automaticFailoverEnabled: true
  atRestEncryptionEnabled: true
  transitEncryptionEnabled: true
  # For access control, add `userGroupRefs`, or `authToken: {name: ..., key: ...}`.
  cacheSubnetGroupRef:
    from: {name: cache-subnets}
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
