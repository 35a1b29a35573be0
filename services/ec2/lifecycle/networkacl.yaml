read:
  acl: {call: describe_network_acls, with: {NetworkAclIds: [$status.id]}, take: "NetworkAcls[0]"}
tags: acl.Tags

created:
  acl.Associations: [{SubnetId: $Subnet/private-a.status.subnetID}]
  acl.Entries[?RuleNumber < `32767`]:
    - {RuleNumber: 100, Egress: false, RuleAction: allow, Protocol: "6", PortRange: {From: 443, To: 443}}
    - {RuleNumber: 100, Egress: true, RuleAction: allow, Protocol: "-1", CidrBlock: 0.0.0.0/0}

drift:
  - call: replace_network_acl_entry
    with: {NetworkAclId: $status.id, RuleNumber: 100, Egress: true, RuleAction: deny, Protocol: "-1", CidrBlock: 0.0.0.0/0}

fixed:
  - {vpcRef: {from: {name: shared-services}}}

edits:
  - spec:
      associations: [{subnetRef: {from: {name: private-b}}}]
      entries:
        - {ruleNumber: 100, egress: false, ruleAction: deny, protocol: "17", portRange: {from: 53, to: 53}, cidrBlock: 10.0.0.0/8}
        - {ruleNumber: 110, egress: false, ruleAction: allow, protocol: "1", icmpTypeCode: {type_: 8, code: -1}, cidrBlock: 0.0.0.0/0}
        - {ruleNumber: 120, egress: true, ruleAction: allow, protocol: "-1", ipv6CIDRBlock: "::/0"}
    shows:
      acl.Associations: [{SubnetId: $Subnet/private-b.status.subnetID}]
      acl.Entries[?RuleNumber < `32767`]:
        - {RuleNumber: 100, Egress: false, RuleAction: deny, Protocol: "17", PortRange: {From: 53}, CidrBlock: 10.0.0.0/8}
        - {RuleNumber: 110, IcmpTypeCode: {Type: 8, Code: -1}}
        - {RuleNumber: 120, Egress: true, Ipv6CidrBlock: "::/0"}
  - spec: {associations: null, entries: null}
    shows:
      acl.Associations: []
      acl.Entries[?RuleNumber < `32767`]: []
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {id: $status.id}
