objects:
  - {apiVersion: v1, kind: Secret, metadata: {name: payment-token-value}, stringData: {token: first-t0ken, next: second-t0ken}}

read:
  secret: {call: describe_secret, with: {SecretId: $spec.name}}
  value: {call: get_secret_value, with: {SecretId: $spec.name}}
tags: secret.Tags

created:
  secret: {ARN: $status.id, Description: The shop's token for its payment provider}
  value: {SecretString: first-t0ken, VersionId: $status.versionID}

drift:
  - {call: update_secret, with: {SecretId: $spec.name, Description: changed}}

fixed:
  - {name: shop/renamed}

edits:
  - spec:
      description: Another text
      kmsKeyID: &key arn:aws:kms:us-west-2:123456789012:key/11111111-2222-3333-4444-555555555555
      secretString: {key: next}
      tags: [{key: stage, value: test}]
    shows:
      secret: {Description: Another text, KmsKeyId: *key}
      value: {SecretString: second-t0ken, VersionId: $status.versionID}
  - spec: {replicaRegions: [{region: eu-west-1}, {region: us-east-1, kmsKeyID: alias/copies}]}
    shows:
      secret.ReplicationStatus: [{Region: eu-west-1}, {Region: us-east-1, KmsKeyId: alias/copies}]
  - spec: {description: null, kmsKeyID: null, replicaRegions: null, tags: null}
    shows:
      secret: {Description: null, KmsKeyId: null, ReplicationStatus: []}
  # The delete has to remove this one.
  - spec: {replicaRegions: [{region: eu-west-1}]}
    shows:
      secret.ReplicationStatus: [{Region: eu-west-1}]

adopt: {name: $spec.name, id: $status.id}
