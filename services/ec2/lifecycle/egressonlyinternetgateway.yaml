read:
  gateway:
    call: describe_egress_only_internet_gateways
    with: {EgressOnlyInternetGatewayIds: [$status.id]}
    take: EgressOnlyInternetGateways[0]
tags: gateway.Tags

created:
  gateway.Attachments: [{VpcId: $VPC/main.status.vpcID}]

drift:
  - {call: create_tags, with: {Resources: [$status.id], Tags: [{Key: team, Value: other}]}}

fixed:
  - {vpcRef: {from: {name: shared-services}}}

edits:
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {id: $status.id}
