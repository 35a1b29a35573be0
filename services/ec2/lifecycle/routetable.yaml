objects:
  - apiVersion: ec2.services.k8s.aws/v1alpha1
    kind: VPCPeeringConnection
    metadata: {name: peering}
    spec:
      vpcRef: {from: {name: main}}
      peerVPCRef: {from: {name: shared-services}}
      acceptRequest: true

read:
  table: {call: describe_route_tables, with: {RouteTableIds: [$status.routeTableID]}, take: "RouteTables[0]"}
tags: table.Tags

created:
  table.VpcId: $VPC/main.status.vpcID
  table.Routes:
    - {GatewayId: local}
    - {DestinationCidrBlock: 0.0.0.0/0, GatewayId: $InternetGateway/internet.status.internetGatewayID}

drift:
  - {call: delete_route, with: {RouteTableId: $status.routeTableID, DestinationCidrBlock: 0.0.0.0/0}}
  - call: create_route
    with:
      RouteTableId: $status.routeTableID
      DestinationCidrBlock: 203.0.113.0/24
      GatewayId: $InternetGateway/internet.status.internetGatewayID

fixed:
  - {vpcRef: {from: {name: shared-services}}}

edits:
  - spec:
      routes:
        - {destinationCIDRBlock: 0.0.0.0/0, vpcPeeringConnectionRef: {from: {name: peering}}}
        - {destinationCIDRBlock: 192.0.2.0/24, gatewayRef: {from: {name: internet}}}
    shows:
      table.Routes:
        - {GatewayId: local}
        - DestinationCidrBlock: 0.0.0.0/0
          VpcPeeringConnectionId: $VPCPeeringConnection/peering.status.vpcPeeringConnectionID
          GatewayId: null
        - {DestinationCidrBlock: 192.0.2.0/24, GatewayId: $InternetGateway/internet.status.internetGatewayID}
  - spec: {routes: null}
    shows:
      table.Routes: [{GatewayId: local}]
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {routeTableID: $status.routeTableID}
