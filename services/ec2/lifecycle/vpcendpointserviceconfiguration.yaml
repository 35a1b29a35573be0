read:
  service:
    call: describe_vpc_endpoint_service_configurations
    with: {ServiceIds: [$status.serviceID]}
    take: ServiceConfigurations[0]
  principals:
    call: describe_vpc_endpoint_service_permissions
    with: {ServiceId: $status.serviceID}
    take: AllowedPrincipals[].Principal
tags: service.Tags

created:
  service:
    ServiceName: $status.serviceName
    AcceptanceRequired: true
    NetworkLoadBalancerArns: $spec.networkLoadBalancerARNs
  principals: ["arn:aws:iam::111122223333:root"]

drift:
  - {call: modify_vpc_endpoint_service_permissions, with: {ServiceId: $status.serviceID, AddAllowedPrincipals: ["*"]}}

edits:
  - spec:
      acceptanceRequired: false
      allowedPrincipals: ["arn:aws:iam::444455556666:root"]
      networkLoadBalancerARNs:
        - arn:aws:elasticloadbalancing:us-west-2:123456789012:loadbalancer/net/reports-v2/fedcba9876543210
      privateDNSName: reports.example.com
      supportedIPAddressTypes: [ipv4, ipv6]
      supportedRegions: [us-east-1]
    shows:
      service:
        AcceptanceRequired: false
        NetworkLoadBalancerArns: $spec.networkLoadBalancerARNs
        PrivateDnsName: reports.example.com
        SupportedIpAddressTypes: [ipv4, ipv6]
      service.SupportedRegions[?contains(['Pending', 'Available'], ServiceState)].Region: [us-west-2, us-east-1]
      principals: ["arn:aws:iam::444455556666:root"]
  - spec: {acceptanceRequired: null, allowedPrincipals: null, privateDNSName: null, supportedIPAddressTypes: [ipv4], supportedRegions: null}
    shows:
      service: {AcceptanceRequired: true, PrivateDnsName: null, SupportedIpAddressTypes: [ipv4]}
      service.SupportedRegions[?contains(['Pending', 'Available'], ServiceState)].Region: [us-west-2]
      principals: []
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {serviceID: $status.serviceID}

untested:
  networkLoadBalancerARNs: It is changed but not cleared, since a service needs a load balancer and keeps its type.
  gatewayLoadBalancerARNs: It is changed but not cleared, for the same reason.

variants:
  appliance:
    spec:
      networkLoadBalancerARNs: null
      gatewayLoadBalancerARNs:
        - arn:aws:elasticloadbalancing:us-west-2:123456789012:loadbalancer/gwy/firewall/0123456789abcdef
    created:
      service.ServiceType: [{ServiceType: GatewayLoadBalancer}]
    edits:
      - spec:
          gatewayLoadBalancerARNs:
            - arn:aws:elasticloadbalancing:us-west-2:123456789012:loadbalancer/gwy/firewall-v2/fedcba9876543210
        shows:
          service.GatewayLoadBalancerArns: $spec.gatewayLoadBalancerARNs
