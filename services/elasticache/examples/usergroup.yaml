apiVersion: elasticache.services.k8s.aws/v1alpha1
kind: UserGroup
metadata:
  name: cache-clients
spec:
  userGroupID: clients
  engine: valkey
  userRefs:
    - from: {name: cache-reader}
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
