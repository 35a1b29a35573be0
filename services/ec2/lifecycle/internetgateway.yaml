objects:
  - apiVersion: ec2.services.k8s.aws/v1alpha1
    kind: RouteTable
    metadata: {name: edge-routes}
    spec:
      vpcRef: {from: {name: main}}

read:
  gateway:
    call: describe_internet_gateways
    with: {InternetGatewayIds: [$status.internetGatewayID]}
    take: InternetGateways[0]
  tables:
    call: describe_route_tables
    with: {Filters: [{Name: association.gateway-id, Values: [$status.internetGatewayID]}]}
    take: RouteTables[?Associations[?GatewayId && AssociationState.State=='associated']].RouteTableId
tags: gateway.Tags

created:
  gateway.Attachments: [{VpcId: $VPC/main.status.vpcID}]
  tables: []

drift:
  - {call: detach_internet_gateway, with: {InternetGatewayId: $status.internetGatewayID, VpcId: $VPC/main.status.vpcID}}

edits:
  - spec: {routeTableRefs: [{from: {name: edge-routes}}]}
    shows:
      tables: [$RouteTable/edge-routes.status.routeTableID]
  - spec: {routeTableRefs: null, vpcRef: {from: {name: shared-services}}}
    shows:
      gateway.Attachments: [{VpcId: $VPC/shared-services.status.vpcID}]
      tables: []
  - spec: {vpcRef: null}
    shows:
      gateway.Attachments: []
  # Both at once, which also leaves the delete something to undo.
  - spec: {vpcRef: {from: {name: main}}, routeTableRefs: [{from: {name: edge-routes}}]}
    shows:
      gateway.Attachments: [{VpcId: $VPC/main.status.vpcID}]
      tables: [$RouteTable/edge-routes.status.routeTableID]
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {internetGatewayID: $status.internetGatewayID}
