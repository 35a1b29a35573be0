read:
  zone: {call: get_hosted_zone, with: {Id: $status.id}}
  labels:
    call: list_tags_for_resource
    with: {ResourceType: hostedzone, ResourceId: $status.id | last_segment(@)}
    take: ResourceTagSet.Tags
tags: labels

created:
  zone.HostedZone: {Name: shop.example.org., Config: {Comment: The shop's public names, PrivateZone: false}}
  zone.DelegationSet.NameServers: $status.delegationSet.nameServers

drift:
  - {call: update_hosted_zone_comment, with: {Id: $status.id, Comment: By hand}}

fixed:
  - {name: other.example.org}
  - {hostedZoneConfig: {privateZone: true}}
  - {delegationSetID: N1PA6795SAMPLE}

edits:
  - spec: {hostedZoneConfig: {comment: Names of the shop}}
    shows: {zone.HostedZone.Config.Comment: Names of the shop}
  - spec: {hostedZoneConfig: null}
    shows: {zone.HostedZone.Config.Comment: null}
  # A call takes ten tags.
  - spec:
      tags: [{key: a, value: "1"}, {key: b, value: "2"}, {key: c, value: "3"}, {key: d, value: "4"}, {key: e, value: "5"},
             {key: f, value: "6"}, {key: g, value: "7"}, {key: h, value: "8"}, {key: i, value: "9"}, {key: j, value: "10"},
             {key: k, value: "11"}]
  - spec: {tags: null}

adopt: {id: $status.id | last_segment(@)}

variants:
  private:
    spec: {vpcs: [&a {vpcID: vpc-0000000a, vpcRegion: us-west-2}, &b {vpcID: vpc-0000000b, vpcRegion: eu-west-1}]}
    created:
      zone.HostedZone.Config.PrivateZone: true
      zone.VPCs[].VPCId: [vpc-0000000a, vpc-0000000b]
    drift:
      - {call: disassociate_vpc_from_hosted_zone, with: {HostedZoneId: $status.id, VPC: {VPCId: vpc-0000000b, VPCRegion: eu-west-1}}}
    edits:
      - spec: {vpcs: [{vpcID: vpc-0000000c, vpcRegion: us-west-2}]}
        shows: {"zone.VPCs[].VPCId": [vpc-0000000c]}
      - spec: {vpcs: null, vpc: *a}
        shows: {"zone.VPCs[].VPCId": [vpc-0000000a]}
      - before:
          - {call: associate_vpc_with_hosted_zone, with: {HostedZoneId: $status.id, VPC: {VPCId: vpc-0000000d, VPCRegion: us-west-2}}}
        spec: {vpc: *b}
        shows: {"zone.VPCs[].VPCId": [vpc-0000000b, vpc-0000000d]}
