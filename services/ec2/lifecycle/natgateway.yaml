read:
  gateway: {call: describe_nat_gateways, with: {NatGatewayIds: [$status.natGatewayID]}, take: "NatGateways[0]"}
tags: gateway.Tags

created:
  gateway:
    State: available
    SubnetId: $Subnet/public-a.status.subnetID
    NatGatewayAddresses: [{AllocationId: $ElasticIPAddress/nat-address.status.allocationID}]

drift:
  - {call: delete_tags, with: {Resources: [$status.natGatewayID], Tags: [{Key: team}]}}

fixed:
  - {subnetRef: {from: {name: private-a}}}
  - {connectivityType: private}

edits:
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {natGatewayID: $status.natGatewayID}

variants:
  regional:
    objects:
      - apiVersion: ec2.services.k8s.aws/v1alpha1
        kind: InternetGateway
        metadata: {name: way-out}
        spec:
          vpcRef: {from: {name: main}}
      - apiVersion: ec2.services.k8s.aws/v1alpha1
        kind: ElasticIPAddress
        metadata: {name: first-address}
        spec:
          tags: [{key: zone, value: a}]
      - apiVersion: ec2.services.k8s.aws/v1alpha1
        kind: ElasticIPAddress
        metadata: {name: second-address}
        spec:
          tags: [{key: zone, value: b}]
    spec:
      subnetRef: null
      allocationRef: null
      availabilityMode: regional
      vpcRef: {from: {name: main}}
      availabilityZoneAddresses:
        - {availabilityZone: us-west-2a, allocationIDs: [$ElasticIPAddress/first-address.status.allocationID]}
    created:
      gateway: {AvailabilityMode: regional, NatGatewayAddresses: [{AvailabilityZone: us-west-2a}]}
    fixed:
      - availabilityZoneAddresses:
          - {availabilityZone: us-west-2b, allocationIDs: [$ElasticIPAddress/second-address.status.allocationID]}
