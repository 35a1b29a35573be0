read:
  cluster:
    call: describe_cache_clusters
    with: {CacheClusterId: $spec.cacheClusterID, ShowCacheNodeInfo: true}
    take: "CacheClusters[0]"
  tags:
    call: list_tags_for_resource
    with: {ResourceName: $status.ackResourceMetadata.arn}
    take: TagList
    absent: CacheClusterNotFound
tags: tags

created:
  cluster: {Engine: memcached, EngineVersion: 1.6.17, NumCacheNodes: 2, CacheSubnetGroupName: caches}

drift:
  - {call: modify_cache_cluster, with: {CacheClusterId: pages, NumCacheNodes: 3, ApplyImmediately: true}}

fixed:
  - {port: 11212}
  - {engineVersion: 1.5.16}

edits:
  - spec:
      numCacheNodes: 3
      preferredAvailabilityZones: [us-west-2a, us-west-2b, us-west-2a]
      engineVersion: 1.6.22
      preferredMaintenanceWindow: Mon:04:00-Mon:05:00
      tags: [{key: team, value: payments}]
    shows:
      cluster: {EngineVersion: 1.6.22, PreferredMaintenanceWindow: "mon:04:00-mon:05:00"}
      cluster.CacheNodes[].CustomerAvailabilityZone: [us-west-2a, us-west-2a, us-west-2b]
  - spec: {numCacheNodes: 1, preferredAvailabilityZones: [us-west-2b], tags: null}
    shows: {"cluster.CacheNodes[].CacheNodeId": ["0003"]}

variants:
  redis:
    objects:
      - {apiVersion: v1, kind: Secret, metadata: {name: cache-tokens}, stringData: {first: first-Passw0rd-8c1f, second: second-Passw0rd-77ab}}
    spec:
      engine: redis
      engineVersion: 6.x
      numCacheNodes: 1
      transitEncryptionEnabled: true
      authToken: {name: cache-tokens, key: first}
    created:
      cluster: {EngineVersion: 6.2.6, AuthTokenEnabled: true}
    edits:
      - spec:
          authToken: {key: second}
          autoMinorVersionUpgrade: true
          cacheNodeType: cache.t4g.small
          cacheParameterGroupRef: {from: {name: cache-tuning}}
          ipDiscovery: ipv6
          logDeliveryConfigurations:
            - {logType: slow-log, logFormat: json, destinationType: cloudwatch-logs, destinationDetails: {cloudWatchLogsDetails: {logGroup: slow}}}
          notificationTopicARN: arn:aws:sns:us-west-2:123456789012:caches
          securityGroupRefs: [{from: {name: web}}]
          snapshotRetentionLimit: 3
          snapshotWindow: 02:00-03:00
        shows:
          cluster:
            AutoMinorVersionUpgrade: true
            CacheNodeType: cache.t4g.small
            CacheParameterGroup: {CacheParameterGroupName: cache-tuning}
            IpDiscovery: ipv6
            LogDeliveryConfigurations: [{LogType: slow-log}]
            NotificationConfiguration: {TopicStatus: active}
            SecurityGroups: [{SecurityGroupId: $SecurityGroup/web.status.id}]
            SnapshotRetentionLimit: 3
            SnapshotWindow: 02:00-03:00
      - spec: {logDeliveryConfigurations: null, notificationTopicARN: null}
        shows:
          cluster: {LogDeliveryConfigurations: [], NotificationConfiguration: {TopicStatus: inactive}}

adopt: {cacheClusterID: pages}

untested:
  cacheSecurityGroupNames: Cache security groups exist only outside a VPC, which AWS no longer offers.
