apiVersion: elasticache.services.k8s.aws/v1alpha1
kind: CacheParameterGroup
metadata:
  name: cache-tuning
spec:
  cacheParameterGroupName: cache-tuning
  cacheParameterGroupFamily: valkey8
  description: Evicts any key when memory is short
  parameterNameValues:
    - {parameterName: maxmemory-policy, parameterValue: allkeys-lru}
    - {parameterName: timeout, parameterValue: "300"}
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
