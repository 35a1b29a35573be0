read:
  key: {call: describe_key, with: {KeyId: $status.keyID}, take: KeyMetadata}
  policy: {call: get_key_policy, with: {KeyId: $status.keyID, PolicyName: default}, take: Policy}
  rotates: {call: get_key_rotation_status, with: {KeyId: $status.keyID}, take: KeyRotationEnabled}
  labels: {call: list_resource_tags, with: {KeyId: $status.keyID}, take: "Tags[].{Key: TagKey, Value: TagValue}"}
tags: labels

created:
  key: {Arn: $status.ackResourceMetadata.arn, Description: Encrypts customers' data, KeyState: Enabled}
  rotates: true

drift:
  - {call: disable_key_rotation, with: {KeyId: $status.keyID}}

fixed:
  - {keySpec: RSA_2048}

edits:
  - spec:
      description: Another text
      enableKeyRotation: false
      policy: |
        {"Version": "2012-10-17", "Statement": [{"Sid": "Account", "Effect": "Allow",
          "Principal": {"AWS": "arn:aws:iam::123456789012:root"}, "Action": "kms:*", "Resource": "*"}]}
      tags: [{tagKey: stage, tagValue: test}]
    shows:
      key.Description: Another text
      policy: {Statement: [{Sid: Account}]}
      rotates: false
  - spec: {enableKeyRotation: true}
    shows: {rotates: true}
  - spec: {description: null, enableKeyRotation: null, tags: null}
    shows: {key.Description: null, rotates: false}

adopt: {keyID: $status.keyID}
