read:
  set:
    call: describe_cache_parameters
    with: {CacheParameterGroupName: cache-tuning, Source: user}
    take: "Parameters[].join(' ', [ParameterName, ParameterValue])"
  tags: {call: list_tags_for_resource, with: {ResourceName: $status.ackResourceMetadata.arn}, take: TagList}
tags: tags

created:
  set: [maxmemory-policy allkeys-lru, timeout 300]

drift:
  - call: modify_cache_parameter_group
    with: {CacheParameterGroupName: cache-tuning, ParameterNameValues: [{ParameterName: databases, ParameterValue: "4"}]}

fixed:
  - {cacheParameterGroupFamily: redis7}
  - {description: Other}

edits:
  - spec:
      parameterNameValues:
        - {parameterName: timeout, parameterValue: "60"}
        - {parameterName: maxmemory-policy, parameterValue: ""}
        - {parameterName: databases, parameterValue: "16"}
      tags: [{key: team, value: payments}]
    shows: {set: [timeout 60]}
  - spec: {parameterNameValues: null, tags: null}
    shows: {set: []}

adopt: {cacheParameterGroupName: cache-tuning}
