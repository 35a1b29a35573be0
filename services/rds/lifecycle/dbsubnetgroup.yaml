read:
  group: {call: describe_db_subnet_groups, with: {DBSubnetGroupName: databases}, take: "DBSubnetGroups[0]"}
  tags: {call: list_tags_for_resource, with: {ResourceName: $status.ackResourceMetadata.arn}, take: TagList}
tags: tags

created:
  group.DBSubnetGroupDescription: Private subnets for databases
  group.Subnets[].SubnetIdentifier: [$Subnet/private-a.status.subnetID, $Subnet/private-b.status.subnetID]

drift:
  - call: modify_db_subnet_group
    with:
      DBSubnetGroupName: databases
      DBSubnetGroupDescription: Changed by hand
      SubnetIds: [$Subnet/public-a.status.subnetID, $Subnet/private-b.status.subnetID]

fixed:
  - {name: other}

edits:
  - spec: {description: Subnets}
    shows: {group.DBSubnetGroupDescription: Subnets}
  - spec: {subnetRefs: [{from: {name: public-a}}, {from: {name: private-b}}]}
    shows:
      group.Subnets[].SubnetIdentifier: [$Subnet/public-a.status.subnetID, $Subnet/private-b.status.subnetID]
  - spec: {tags: [{key: team, value: payments}, {key: reviewed, value: ""}]}
  - spec: {tags: null}

adopt: {name: databases}
