objects:
  - apiVersion: ec2.services.k8s.aws/v1alpha1
    kind: SecurityGroup
    metadata: {name: storefront-admins}
    spec: {name: storefront-admins, description: Administrators, vpcRef: {from: {name: main}}}

read:
  balancer: {call: describe_load_balancers, with: {Names: [$spec.name]}, take: 'LoadBalancers[0]'}
  attributes: {call: describe_load_balancer_attributes, with: {LoadBalancerArn: &arn $status.ackResourceMetadata.arn}, take: Attributes}
  tags: {call: describe_tags, with: {ResourceArns: [*arn]}, take: 'TagDescriptions[0].Tags'}
tags: tags

created:
  balancer:
    Scheme: internal
    DNSName: $status.dnsName
    State: {Code: active}
    SecurityGroups: [$SecurityGroup/web.status.id]
    AvailabilityZones: [{SubnetId: $Subnet/private-a.status.subnetID}, &b {SubnetId: $Subnet/private-b.status.subnetID}]
  &idle "attributes[?Key=='idle_timeout.timeout_seconds'].Value": ["120"]

drift:
  - {call: modify_load_balancer_attributes, with: {LoadBalancerArn: *arn, Attributes: [{Key: idle_timeout.timeout_seconds, Value: "5"}]}}

fixed:
  - {scheme: internet-facing}
  - {type: network}
  - {name: other}

edits:
  - spec:
      subnetRefs: [{from: {name: public-a}}, {from: {name: private-b}}]
      securityGroupRefs: [{from: {name: web}}, {from: {name: storefront-admins}}]
      attributes: [{key: routing.http2.enabled, value: "false"}]
      tags: [{key: stage, value: test}]
    shows:
      balancer:
        SecurityGroups: [$SecurityGroup/web.status.id, $SecurityGroup/storefront-admins.status.id]
        AvailabilityZones: [{SubnetId: $Subnet/public-a.status.subnetID}, *b]
      *idle : ["60"]
      &http2 "attributes[?Key=='routing.http2.enabled'].Value": ["false"]
  - spec: {ipAddressType: dualstack, attributes: null, tags: null}
    shows: {balancer.IpAddressType: dualstack, *http2 : ["true"]}
  - spec:
      ipAddressType: null
      subnetRefs: null
      subnetMappings: [{subnetRef: {from: {name: private-a}}}, {subnetRef: {from: {name: private-b}}}]
    shows:
      balancer: {IpAddressType: ipv4, AvailabilityZones: [{SubnetId: $Subnet/private-a.status.subnetID}, *b]}

adopt: {name: $spec.name}

variants:
  network:
    spec:
      type: network
      ipAddressType: dualstack
      attributes: null
      subnetRefs: null
      subnetMappings: [{subnetRef: {from: {name: private-a}}, privateIPv4Address: 10.0.16.5}]
    created:
      balancer.AvailabilityZones: &addressed [{LoadBalancerAddresses: [{PrivateIPv4Address: 10.0.16.5}]}]
    edits:
      - spec: {enablePrefixForIPv6SourceNAT: "on"}
        shows: {balancer: {EnablePrefixForIpv6SourceNat: "on", AvailabilityZones: *addressed}}
      - spec: {enablePrefixForIPv6SourceNAT: null}
        shows: {balancer.EnablePrefixForIpv6SourceNat: "off"}
