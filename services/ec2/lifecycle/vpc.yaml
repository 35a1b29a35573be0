read:
  vpc: {call: describe_vpcs, with: {VpcIds: [$status.vpcID]}, take: "Vpcs[0]"}
  support:
    call: describe_vpc_attribute
    with: {VpcId: $status.vpcID, Attribute: enableDnsSupport}
    take: EnableDnsSupport.Value
  hostnames:
    call: describe_vpc_attribute
    with: {VpcId: $status.vpcID, Attribute: enableDnsHostnames}
    take: EnableDnsHostnames.Value
  metrics:
    call: describe_vpc_attribute
    with: {VpcId: $status.vpcID, Attribute: enableNetworkAddressUsageMetrics}
    take: EnableNetworkAddressUsageMetrics.Value
  defaultGroup:
    call: describe_security_groups
    with: {Filters: [{Name: vpc-id, Values: [$status.vpcID]}, {Name: group-name, Values: [default]}]}
    take: SecurityGroups[0]
tags: vpc.Tags

created:
  vpc: {CidrBlock: 10.0.0.0/16, State: available}
  support: true
  hostnames: true
  defaultGroup: {IpPermissions: [{IpProtocol: "-1"}], IpPermissionsEgress: [{IpProtocol: "-1"}]}

drift:
  - {call: modify_vpc_attribute, with: {VpcId: $status.vpcID, EnableDnsHostnames: {Value: false}}}

fixed:
  - {cidrBlocks: [10.9.0.0/16]}

edits:
  - spec: {cidrBlocks: [10.0.0.0/16, 10.1.0.0/16], enableNetworkAddressUsageMetrics: true}
    shows:
      vpc.CidrBlockAssociationSet[?CidrBlockState.State=='associated'].CidrBlock: [10.0.0.0/16, 10.1.0.0/16]
      metrics: true
  - spec: {cidrBlocks: [10.0.0.0/16, 10.2.0.0/16], enableDNSSupport: false, enableDNSHostnames: false}
    shows:
      vpc.CidrBlockAssociationSet[?CidrBlockState.State=='associated'].CidrBlock: [10.0.0.0/16, 10.2.0.0/16]
      support: false
      hostnames: false
  - spec:
      enableDNSSupport: null
      enableDNSHostnames: true
      amazonProvidedIPv6CIDRBlock: true
      ipv6CIDRBlockNetworkBorderGroup: us-west-2
    shows:
      support: true
      hostnames: true
      vpc.Ipv6CidrBlockAssociationSet: [{NetworkBorderGroup: us-west-2, Ipv6CidrBlockState: {State: associated}}]
  - spec: {disallowSecurityGroupDefaultRules: true, enableDNSHostnames: null, enableNetworkAddressUsageMetrics: null}
    shows:
      defaultGroup: {IpPermissions: [], IpPermissionsEgress: []}
      hostnames: false
      metrics: false
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {vpcID: $status.vpcID}

variants:
  dedicated:
    spec: {instanceTenancy: dedicated}
    created:
      vpc.InstanceTenancy: dedicated
    edits:
      - spec: {instanceTenancy: default, ipv6Pool: ipv6pool-ec2-0123456789abcdef0, ipv6CIDRBlock: "2001:db8:aa00::/56"}
        shows:
          vpc.InstanceTenancy: default
          vpc.Ipv6CidrBlockAssociationSet: [{Ipv6CidrBlock: "2001:db8:aa00::/56", Ipv6CidrBlockState: {State: associated}}]
  ipam:
    spec: {cidrBlocks: [], ipv4IPAMPoolID: ipam-pool-0123456789abcdef0, ipv4NetmaskLength: 20}
    created:
      ends_with(vpc.CidrBlock, '/20'): true
    edits:
      - spec: {ipv6IPAMPoolID: ipam-pool-0fedcba9876543210, ipv6NetmaskLength: 52}
        shows:
          vpc.Ipv6CidrBlockAssociationSet[].ends_with(Ipv6CidrBlock, '/52'): [true]
