read:
  group: {call: describe_cache_subnet_groups, with: {CacheSubnetGroupName: caches}, take: "CacheSubnetGroups[0]"}
  tags: {call: list_tags_for_resource, with: {ResourceName: $status.ackResourceMetadata.arn}, take: TagList}
tags: tags

created:
  group.CacheSubnetGroupDescription: Private subnets for caches
  group.Subnets[].SubnetIdentifier: [$Subnet/private-a.status.subnetID, $Subnet/private-b.status.subnetID]

drift:
  - {call: modify_cache_subnet_group, with: {CacheSubnetGroupName: caches, SubnetIds: [$Subnet/private-a.status.subnetID]}}

edits:
  - spec: {cacheSubnetGroupDescription: One zone, subnetRefs: [{from: {name: private-b}}], tags: [{key: team, value: payments}]}
    shows:
      group: {CacheSubnetGroupDescription: One zone, Subnets: [{SubnetIdentifier: $Subnet/private-b.status.subnetID}]}
  - spec: {tags: null}

adopt: {cacheSubnetGroupName: caches}
