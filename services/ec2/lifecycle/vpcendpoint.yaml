objects:
  - apiVersion: ec2.services.k8s.aws/v1alpha1
    kind: SecurityGroup
    metadata: {name: endpoints}
    spec:
      name: endpoints
      description: Interface endpoints
      vpcRef: {from: {name: main}}

read:
  endpoint: {call: describe_vpc_endpoints, with: {VpcEndpointIds: [$status.vpcEndpointID]}, take: "VpcEndpoints[0]"}
tags: endpoint.Tags

created:
  endpoint:
    State: available
    VpcEndpointType: Interface
    ServiceName: com.amazonaws.us-west-2.ecr.api
    PrivateDnsEnabled: true
    SubnetIds: [$Subnet/private-a.status.subnetID]
    Groups: [{GroupId: $SecurityGroup/web.status.id}]

drift:
  - call: modify_vpc_endpoint
    with: {VpcEndpointId: $status.vpcEndpointID, AddSecurityGroupIds: [$SecurityGroup/endpoints.status.id]}

fixed:
  - {serviceName: com.amazonaws.us-west-2.sts}

edits:
  - spec:
      subnetRefs: [{from: {name: private-b}}]
      securityGroupRefs: [{from: {name: endpoints}}]
      privateDNSEnabled: false
      policyDocument: '{"Statement": [{"Effect": "Allow", "Principal": "*", "Action": "ecr:Get*", "Resource": "*"}]}'
    shows:
      endpoint:
        SubnetIds: [$Subnet/private-b.status.subnetID]
        Groups: [{GroupId: $SecurityGroup/endpoints.status.id}]
        PrivateDnsEnabled: false
        PolicyDocument: {Statement: [{Action: "ecr:Get*"}]}
  - spec: {policyDocument: null, subnetRefs: null}
    shows:
      endpoint: {PolicyDocument: {Statement: [{Action: "*"}]}, SubnetIds: []}
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {vpcEndpointID: $status.vpcEndpointID}

variants:
  gateway:
    spec:
      serviceName: com.amazonaws.us-west-2.s3
      vpcEndpointType: null
      privateDNSEnabled: null
      subnetRefs: null
      securityGroupRefs: null
    created:
      endpoint: {VpcEndpointType: Gateway, RouteTableIds: []}
    edits:
      - spec: {routeTableRefs: [{from: {name: public-routes}}]}
        shows:
          endpoint.RouteTableIds: [$RouteTable/public-routes.status.routeTableID]
      - spec: {routeTableRefs: null}
        shows:
          endpoint.RouteTableIds: []
  ipv6:
    objects:
      - apiVersion: ec2.services.k8s.aws/v1alpha1
        kind: VPC
        metadata: {name: dual-stack}
        spec:
          cidrBlocks: [10.0.0.0/16]
          enableDNSHostnames: true
          ipv6Pool: ipv6pool-ec2-0123456789abcdef0
          ipv6CIDRBlock: 2001:db8:aa00::/56
      - apiVersion: ec2.services.k8s.aws/v1alpha1
        kind: Subnet
        metadata: {name: dual-stack-a}
        spec:
          vpcRef: {from: {name: dual-stack}}
          cidrBlock: 10.0.0.0/24
          ipv6CIDRBlock: 2001:db8:aa00::/64
    spec: {vpcRef: {from: {name: dual-stack}}, subnetRefs: [{from: {name: dual-stack-a}}], securityGroupRefs: null}
    created:
      endpoint: {IpAddressType: ipv4, Groups: [{GroupName: default}]}
    edits:
      - spec: {ipAddressType: dualstack, dnsOptions: {dnsRecordIPType: dualstack}}
        shows:
          endpoint: {IpAddressType: dualstack, DnsOptions: {DnsRecordIpType: dualstack}}
      - spec: {ipAddressType: null, dnsOptions: {dnsRecordIPType: ipv4}, privateDNSEnabled: null}
        shows:
          endpoint: {IpAddressType: ipv4, DnsOptions: {DnsRecordIpType: ipv4}, PrivateDnsEnabled: false}
  s3:
    spec:
      serviceName: com.amazonaws.us-west-2.s3
      privateDNSEnabled: false
    edits:
      # Unless the same call has the option, private DNS becomes inbound-only.
      - spec: {privateDNSEnabled: true, dnsOptions: {privateDNSOnlyForInboundResolverEndpoint: false}}
        shows:
          endpoint: {PrivateDnsEnabled: true, DnsOptions: {PrivateDnsOnlyForInboundResolverEndpoint: false}}
