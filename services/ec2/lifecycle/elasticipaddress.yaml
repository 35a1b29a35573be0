read:
  address: {call: describe_addresses, with: {AllocationIds: [$status.allocationID]}, take: "Addresses[0]"}
tags: address.Tags

created:
  address: {Domain: vpc, PublicIp: $status.publicIP}

drift:
  - {call: create_tags, with: {Resources: [$status.allocationID], Tags: [{Key: team, Value: other}]}}

fixed:
  - {address: 203.0.113.200}

edits:
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {allocationID: $status.allocationID}
