objects:
  - apiVersion: ec2.services.k8s.aws/v1alpha1
    kind: RouteTable
    metadata: {name: isolated-routes}
    spec:
      vpcRef: {from: {name: main}}

read:
  subnet: {call: describe_subnets, with: {SubnetIds: [$status.subnetID]}, take: "Subnets[0]"}
  tables:
    call: describe_route_tables
    with: {Filters: [{Name: association.subnet-id, Values: [$status.subnetID]}]}
    take: RouteTables[?Associations[?SubnetId && AssociationState.State=='associated']].RouteTableId
tags: subnet.Tags

created:
  subnet:
    VpcId: $VPC/main.status.vpcID
    CidrBlock: 10.0.0.0/24
    AvailabilityZone: us-west-2a
    MapPublicIpOnLaunch: true
  tables: [$RouteTable/public-routes.status.routeTableID]

drift:
  - {call: modify_subnet_attribute, with: {SubnetId: $status.subnetID, MapPublicIpOnLaunch: {Value: false}}}

fixed:
  - {cidrBlock: 10.0.1.0/24}
  - {availabilityZone: us-west-2b}

edits:
  - spec:
      routeTableRefs: [{from: {name: isolated-routes}}]
      hostnameType: resource-name
      enableResourceNameDNSARecord: true
    shows:
      tables: [$RouteTable/isolated-routes.status.routeTableID]
      subnet.PrivateDnsNameOptionsOnLaunch: {HostnameType: resource-name, EnableResourceNameDnsARecord: true}
  - spec: {routeTableRefs: null, hostnameType: null, enableResourceNameDNSARecord: null, mapPublicIPOnLaunch: null}
    shows:
      tables: []
      subnet.MapPublicIpOnLaunch: false
      subnet.PrivateDnsNameOptionsOnLaunch: {HostnameType: ip-name, EnableResourceNameDnsARecord: false}
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {subnetID: $status.subnetID}

variants:
  ipv6:
    objects:
      - apiVersion: ec2.services.k8s.aws/v1alpha1
        kind: VPC
        metadata: {name: dual-stack}
        spec:
          cidrBlocks: [10.0.0.0/16]
          ipv6Pool: ipv6pool-ec2-0123456789abcdef0
          ipv6CIDRBlock: 2001:db8:aa00::/56
    spec: {vpcRef: {from: {name: dual-stack}}, routeTableRefs: null, mapPublicIPOnLaunch: null}
    edits:
      # The block must come before the settings that need it, and go after them.
      - spec:
          ipv6CIDRBlock: 2001:db8:aa00:1::/64
          assignIPv6AddressOnCreation: true
          enableDNS64: true
          enableResourceNameDNSAAAARecord: true
        shows:
          subnet.Ipv6CidrBlockAssociationSet[?Ipv6CidrBlockState.State=='associated'].Ipv6CidrBlock: ["2001:db8:aa00:1::/64"]
          subnet:
            AssignIpv6AddressOnCreation: true
            EnableDns64: true
            PrivateDnsNameOptionsOnLaunch: {EnableResourceNameDnsAAAARecord: true}
      - spec: {ipv6CIDRBlock: "2001:db8:aa00:2::/64", enableDNS64: null, enableResourceNameDNSAAAARecord: null}
        shows:
          subnet.Ipv6CidrBlockAssociationSet[?Ipv6CidrBlockState.State=='associated'].Ipv6CidrBlock: ["2001:db8:aa00:2::/64"]
          subnet.AssignIpv6AddressOnCreation: true
      - spec:
          ipv6CIDRBlock: null
          assignIPv6AddressOnCreation: null
          enableDNS64: null
          enableResourceNameDNSAAAARecord: null
        shows:
          subnet.Ipv6CidrBlockAssociationSet[?Ipv6CidrBlockState.State=='associated']: []
          subnet:
            AssignIpv6AddressOnCreation: false
            EnableDns64: false
            PrivateDnsNameOptionsOnLaunch: {EnableResourceNameDnsAAAARecord: false}
      - spec: {customerOwnedIPv4Pool: ipv4pool-coip-0123456789abcdef0, mapPublicIPOnLaunch: true}
        shows:
          subnet:
            CustomerOwnedIpv4Pool: ipv4pool-coip-0123456789abcdef0
            MapCustomerOwnedIpOnLaunch: true
            MapPublicIpOnLaunch: true
      - spec: {customerOwnedIPv4Pool: null}
        shows:
          subnet: {CustomerOwnedIpv4Pool: null, MapCustomerOwnedIpOnLaunch: false}
