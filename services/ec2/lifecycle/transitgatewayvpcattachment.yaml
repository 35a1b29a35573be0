read:
  attachment:
    call: describe_transit_gateway_vpc_attachments
    with: {TransitGatewayAttachmentIds: [$status.id]}
    take: TransitGatewayVpcAttachments[0]
tags: attachment.Tags

created:
  attachment:
    State: available
    TransitGatewayId: $TransitGateway/hub.status.transitGatewayID
    VpcId: $VPC/main.status.vpcID
    SubnetIds: [$Subnet/private-a.status.subnetID]
    Options: {DnsSupport: enable}

drift:
  - call: modify_transit_gateway_vpc_attachment
    with: {TransitGatewayAttachmentId: $status.id, AddSubnetIds: [$Subnet/private-b.status.subnetID]}

fixed:
  - {vpcRef: {from: {name: shared-services}}}

edits:
  - spec:
      subnetRefs: [{from: {name: private-b}}]
      options: {dnsSupport: disable, applianceModeSupport: enable, securityGroupReferencingSupport: disable}
    shows:
      attachment:
        SubnetIds: [$Subnet/private-b.status.subnetID]
        Options: {DnsSupport: disable, ApplianceModeSupport: enable, SecurityGroupReferencingSupport: disable}
  - spec: {options: null}
    shows:
      attachment.Options: {DnsSupport: enable, ApplianceModeSupport: disable, SecurityGroupReferencingSupport: enable}
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {id: $status.id}
