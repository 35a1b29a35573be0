objects:
  - apiVersion: ec2.services.k8s.aws/v1alpha1
    kind: VPC
    metadata: {name: partners}
    spec:
      cidrBlocks: [10.9.0.0/16]

read:
  peering:
    call: describe_vpc_peering_connections
    with: {VpcPeeringConnectionIds: [$status.vpcPeeringConnectionID]}
    take: VpcPeeringConnections[0]
tags: peering.Tags

created:
  peering:
    Status: {Code: active}
    RequesterVpcInfo: {VpcId: $VPC/main.status.vpcID, PeeringOptions: {AllowDnsResolutionFromRemoteVpc: true}}
    AccepterVpcInfo: {VpcId: $VPC/shared-services.status.vpcID}

drift:
  - call: modify_vpc_peering_connection_options
    with:
      VpcPeeringConnectionId: $status.vpcPeeringConnectionID
      RequesterPeeringConnectionOptions: {AllowDnsResolutionFromRemoteVpc: false}

fixed:
  - {peerVPCRef: {from: {name: partners}}}

edits:
  - spec:
      requesterPeeringConnectionOptions: {allowDNSResolutionFromRemoteVPC: false}
      accepterPeeringConnectionOptions: {allowDNSResolutionFromRemoteVPC: true}
    shows:
      peering.RequesterVpcInfo.PeeringOptions.AllowDnsResolutionFromRemoteVpc: false
      peering.AccepterVpcInfo.PeeringOptions.AllowDnsResolutionFromRemoteVpc: true
  - spec: {requesterPeeringConnectionOptions: {allowDNSResolutionFromRemoteVPC: true}}
    shows:
      peering.RequesterVpcInfo.PeeringOptions.AllowDnsResolutionFromRemoteVpc: true
  - spec: {requesterPeeringConnectionOptions: null, accepterPeeringConnectionOptions: null}
    shows:
      peering.RequesterVpcInfo.PeeringOptions.AllowDnsResolutionFromRemoteVpc: false
      peering.AccepterVpcInfo.PeeringOptions.AllowDnsResolutionFromRemoteVpc: false
  # Acceptance cannot be undone.
  - spec: {acceptRequest: false}
    shows:
      peering.Status.Code: active
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {vpcPeeringConnectionID: $status.vpcPeeringConnectionID}
