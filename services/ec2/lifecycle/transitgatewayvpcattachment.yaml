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
      - apiVersion: ec2.services.k8s.aws/v1alpha1
        kind: Subnet
        metadata: {name: dual-stack-a}
        spec:
          vpcRef: {from: {name: dual-stack}}
          cidrBlock: 10.0.0.0/24
          ipv6CIDRBlock: 2001:db8:aa00::/64
    spec: {vpcRef: {from: {name: dual-stack}}, subnetRefs: [{from: {name: dual-stack-a}}]}
    edits:
      - spec: {options: {ipv6Support: enable}}
        shows:
          attachment.Options.Ipv6Support: enable
      - spec: {options: {ipv6Support: null}}
        shows:
          attachment.Options.Ipv6Support: disable
