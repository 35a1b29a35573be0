read:
  options: {call: describe_dhcp_options, with: {DhcpOptionsIds: [$status.dhcpOptionsID]}, take: "DhcpOptions[0]"}
  vpcs:
    call: describe_vpcs
    with: {Filters: [{Name: dhcp-options-id, Values: [$status.dhcpOptionsID]}]}
    take: Vpcs[].VpcId
tags: options.Tags

created:
  options.DhcpConfigurations:
    - {Key: domain-name, Values: [{Value: internal.example.com}]}
    - {Key: domain-name-servers, Values: [{Value: 10.0.0.2}, {Value: 10.8.0.2}]}
  vpcs: [$VPC/main.status.vpcID]

drift:
  - {call: associate_dhcp_options, with: {DhcpOptionsId: default, VpcId: $VPC/main.status.vpcID}}

fixed:
  - {dhcpConfigurations: [{key: domain-name, values: [other.example.com]}]}

edits:
  - spec: {vpcRefs: [{from: {name: shared-services}}]}
    shows:
      vpcs: [$VPC/shared-services.status.vpcID]
  - spec: {vpcRefs: null}
    shows:
      vpcs: []
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {dhcpOptionsID: $status.dhcpOptionsID}
