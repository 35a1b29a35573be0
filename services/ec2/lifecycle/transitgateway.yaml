read:
  gateway:
    call: describe_transit_gateways
    with: {TransitGatewayIds: [$status.transitGatewayID]}
    take: TransitGateways[0]
tags: gateway.Tags

created:
  gateway:
    State: available
    Description: Joins the VPCs of this region
    Options: {AmazonSideAsn: 64600, DnsSupport: enable}

drift:
  - {call: modify_transit_gateway, with: {TransitGatewayId: $status.transitGatewayID, Options: {DnsSupport: disable}}}

fixed:
  - {options: {multicastSupport: enable}}

edits:
  - spec:
      description: Joins everything
      options:
        amazonSideASN: 64700
        autoAcceptSharedAttachments: enable
        defaultRouteTableAssociation: disable
        defaultRouteTablePropagation: disable
        dnsSupport: disable
        securityGroupReferencingSupport: enable
        vpnECMPSupport: disable
        transitGatewayCIDRBlocks: [10.100.0.0/24]
    shows:
      gateway.Description: Joins everything
      gateway.Options:
        AmazonSideAsn: 64700
        AutoAcceptSharedAttachments: enable
        DefaultRouteTableAssociation: disable
        DefaultRouteTablePropagation: disable
        DnsSupport: disable
        SecurityGroupReferencingSupport: enable
        VpnEcmpSupport: disable
        TransitGatewayCidrBlocks: [10.100.0.0/24]
  - spec: {options: {transitGatewayCIDRBlocks: [10.101.0.0/24]}}
    shows:
      gateway.Options: {TransitGatewayCidrBlocks: [10.101.0.0/24], DnsSupport: disable}
  - spec:
      description: null
      options:
        autoAcceptSharedAttachments: null
        dnsSupport: null
        securityGroupReferencingSupport: null
        vpnECMPSupport: null
        transitGatewayCIDRBlocks: null
    shows:
      gateway.Description: null
      gateway.Options:
        AutoAcceptSharedAttachments: disable
        SecurityGroupReferencingSupport: disable
        DnsSupport: enable
        VpnEcmpSupport: enable
        TransitGatewayCidrBlocks: []
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {transitGatewayID: $status.transitGatewayID}
