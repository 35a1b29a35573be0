read:
  cache: {call: describe_serverless_caches, with: {ServerlessCacheName: prices}, take: "ServerlessCaches[0]"}
  tags: {call: list_tags_for_resource, with: {ResourceName: $status.ackResourceMetadata.arn}, take: TagList}
tags: tags

created:
  cache: {Engine: valkey, MajorEngineVersion: "7", CacheUsageLimits: {DataStorage: {Maximum: 10}}}

drift:
  - call: modify_serverless_cache
    with: {ServerlessCacheName: prices, CacheUsageLimits: {DataStorage: {Maximum: 99, Unit: GB}}}

fixed:
  - {snapshotARNsToRestore: ["arn:aws:s3:::backups/prices.rdb"]}

edits:
  - spec: {majorEngineVersion: "8", cacheUsageLimits: {eCPUPerSecond: {maximum: 5000}}, tags: [{key: team, value: payments}]}
    shows:
      cache: {MajorEngineVersion: "8", CacheUsageLimits: {DataStorage: {Maximum: 10}, ECPUPerSecond: {Maximum: 5000}}}
  - spec: {tags: null}

variants:
  redis:
    spec: {engine: redis}
    created: {cache.Engine: redis}
    edits:
      - spec:
          engine: valkey
          description: Prices
          dailySnapshotTime: "02:00"
          snapshotRetentionLimit: 3
          securityGroupRefs: [{from: {name: web}}]
          userGroupRef: {from: {name: cache-clients}}
        shows:
          cache:
            Engine: valkey
            Description: Prices
            DailySnapshotTime: "02:00"
            SnapshotRetentionLimit: 3
            SecurityGroupIds: [$SecurityGroup/web.status.id]
            UserGroupId: clients
      - spec: {userGroupRef: null}
        shows: {cache.UserGroupId: null}

adopt: {serverlessCacheName: prices}
