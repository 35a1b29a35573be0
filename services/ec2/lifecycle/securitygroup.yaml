objects:
  - apiVersion: ec2.services.k8s.aws/v1alpha1
    kind: SecurityGroup
    metadata: {name: database}
    spec:
      name: database
      description: Databases
      vpcRef: {from: {name: main}}

read:
  group: {call: describe_security_groups, with: {GroupIds: [$status.id]}, take: "SecurityGroups[0]"}
  ingress:
    call: describe_security_group_rules
    with: {Filters: [{Name: group-id, Values: [$status.id]}]}
    take: SecurityGroupRules[?!IsEgress]
  egress:
    call: describe_security_group_rules
    with: {Filters: [{Name: group-id, Values: [$status.id]}]}
    take: SecurityGroupRules[?IsEgress]
tags: group.Tags

created:
  group: {GroupName: web, Description: Web servers, VpcId: $VPC/main.status.vpcID}
  ingress:
    - {IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIpv4: 10.0.0.0/16, Description: Inside the VPC}
    - {IpProtocol: tcp, FromPort: 7946, ToPort: 7946, ReferencedGroupInfo: {GroupId: $status.id}}
  egress: [{IpProtocol: "-1", CidrIpv4: 0.0.0.0/0}]

drift:
  - call: authorize_security_group_ingress
    with:
      GroupId: $status.id
      IpPermissions: [{IpProtocol: tcp, FromPort: 443, ToPort: 443, IpRanges: [{CidrIp: 0.0.0.0/0}]}]
  - call: revoke_security_group_egress
    with: {GroupId: $status.id, IpPermissions: [{IpProtocol: "-1", IpRanges: [{CidrIp: 0.0.0.0/0}]}]}

neighbour:
  ingressRules:
    - ipProtocol: tcp
      fromPort: 30000
      toPort: 32767
      ipRanges: [{cidrIP: 10.0.0.0/16, description: elbv2.k8s.aws/targetGroupBinding=neighbour}]

fixed:
  - {description: Something else}
  - {name: renamed}

edits:
  - spec:
      ingressRules:
        - ipProtocol: tcp
          fromPort: 443
          toPort: 443
          ipRanges: [{cidrIP: 10.0.0.0/16, description: Our network}, {cidrIP: 10.8.0.0/16}]
          ipv6Ranges: [{cidrIPv6: "2001:db8::/32"}]
        - {ipProtocol: icmp, fromPort: 8, toPort: -1, ipRanges: [{cidrIP: 10.0.0.0/8}]}
      egressRules:
        - ipProtocol: tcp
          fromPort: 5432
          toPort: 5432
          userIDGroupPairs: [{groupRef: {from: {name: database}}}]
    shows:
      ingress:
        - {FromPort: 443, CidrIpv4: 10.0.0.0/16, Description: Our network}
        - {FromPort: 443, CidrIpv4: 10.8.0.0/16}
        - {FromPort: 443, CidrIpv6: "2001:db8::/32"}
        - {IpProtocol: icmp, FromPort: 8, ToPort: -1}
      egress: [{FromPort: 5432, ReferencedGroupInfo: {GroupId: $SecurityGroup/database.status.id}, Description: null}]
  - spec:
      ingressRules: null
      egressRules:
        - ipProtocol: tcp
          fromPort: 5432
          toPort: 5432
          userIDGroupPairs: [{description: Queries, groupRef: {from: {name: database}}}]
    shows:
      ingress: []
      egress: [{FromPort: 5432, Description: Queries}]
  - spec: {egressRules: null}
    shows:
      egress: []
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {id: $status.id}
