read:
  group: {call: describe_replication_groups, with: {ReplicationGroupId: baskets}, take: "ReplicationGroups[0]"}
  member: {call: describe_cache_clusters, with: {CacheClusterId: "$read.group.MemberClusters[0]"}, take: "CacheClusters[0]"}
  tags:
    call: list_tags_for_resource
    with: {ResourceName: $status.ackResourceMetadata.arn}
    take: TagList
    absent: InvalidReplicationGroupState
tags: tags

created:
  group: {Description: Shopping baskets, AutomaticFailover: enabled, MemberClusters: [baskets-001, baskets-002]}
  member: {Engine: valkey, EngineVersion: 7.2.6, CacheSubnetGroupName: caches}

drift:
  - call: modify_replication_group
    with: {ReplicationGroupId: baskets, AutomaticFailoverEnabled: false, ApplyImmediately: true}

fixed:
  - {atRestEncryptionEnabled: false}
  - {engineVersion: "7.0"}
  - {numNodeGroups: 2}

edits:
  - spec: {description: Baskets, engineVersion: "8.0", replicasPerNodeGroup: 2, snapshotRetentionLimit: 3, tags: [{key: team, value: payments}]}
    shows:
      group: {Description: Baskets, SnapshotRetentionLimit: 3, SnapshottingClusterId: baskets-002}
      length(group.MemberClusters): 3
      member.EngineVersion: 8.0.6
  - spec: {automaticFailoverEnabled: false, replicasPerNodeGroup: 0, tags: null}
    shows:
      group: {AutomaticFailover: disabled, MemberClusters: [baskets-001]}

variants:
  sharded:
    spec: {numNodeGroups: 2}
    created:
      length(group.MemberClusters): 4
    edits:
      - spec: {numNodeGroups: 3, multiAZEnabled: true, durability: sync}
        shows:
          group: {MultiAZ: enabled, Durability: sync}
          length(group.MemberClusters): 6
      - spec:
          numNodeGroups: null
          replicasPerNodeGroup: null
          nodeGroupConfiguration: [{nodeGroupID: "3", replicaCount: 2}, {nodeGroupID: "0007"}]
        shows:
          group.MemberClusters: [baskets-0003-001, baskets-0003-002, baskets-0003-003, baskets-0007-001, baskets-0007-002]
  redis:
    objects:
      - {apiVersion: v1, kind: Secret, metadata: {name: cache-tokens}, stringData: {first: first-Passw0rd-8c1f, second: second-Passw0rd-77ab}}
    spec: {engine: redis, engineVersion: 6.x, authToken: {name: cache-tokens, key: first}}
    created:
      group.AuthTokenEnabled: true
    edits:
      - spec:
          authToken: {key: second}
          cacheNodeType: cache.t4g.small
          cacheParameterGroupRef: {from: {name: cache-tuning}}
          engine: valkey
          engineVersion: "8.0"
          ipDiscovery: ipv6
          logDeliveryConfigurations:
            - {logType: slow-log, logFormat: json, destinationType: cloudwatch-logs, destinationDetails: {cloudWatchLogsDetails: {logGroup: slow}}}
          notificationTopicARN: arn:aws:sns:us-west-2:123456789012:caches
          preferredMaintenanceWindow: Mon:04:00-Mon:05:00
          primaryClusterID: baskets-002
          securityGroupRefs: [{from: {name: web}}]
          snapshotWindow: 02:00-03:00
        shows:
          group: {Engine: valkey, CacheNodeType: cache.t4g.small, IpDiscovery: ipv6, SnapshotWindow: "02:00-03:00"}
          group.LogDeliveryConfigurations: [{LogType: slow-log}]
          "group.NodeGroups[0].NodeGroupMembers[?CurrentRole=='primary'].CacheClusterId": [baskets-002]
          member:
            CacheParameterGroup: {CacheParameterGroupName: cache-tuning}
            NotificationConfiguration: {TopicStatus: active}
            PreferredMaintenanceWindow: "mon:04:00-mon:05:00"
            SecurityGroups: [{SecurityGroupId: $SecurityGroup/web.status.id}]
      - spec: {authToken: null, userGroupRefs: [{from: {name: cache-clients}}], logDeliveryConfigurations: null}
        shows:
          group: {AuthTokenEnabled: false, UserGroupIds: [clients], LogDeliveryConfigurations: []}
      - spec: {userGroupRefs: null, notificationTopicARN: null, transitEncryptionEnabled: false}
        shows:
          group: {UserGroupIds: [], TransitEncryptionEnabled: false}
          member.NotificationConfiguration.TopicStatus: inactive
      - spec: {transitEncryptionEnabled: true}
        shows:
          group: {TransitEncryptionEnabled: true, TransitEncryptionMode: preferred}

adopt: {replicationGroupID: baskets}

untested:
  cacheSecurityGroupNames: Cache security groups exist only outside a VPC, which AWS no longer offers.
