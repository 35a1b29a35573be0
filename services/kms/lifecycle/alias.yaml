objects:
  - {apiVersion: kms.services.k8s.aws/v1alpha1, kind: Key, metadata: {name: next-key}, spec: {description: The next key}}

read:
  targets: {call: list_aliases, take: "Aliases[?AliasName == 'alias/customer-data'].TargetKeyId"}

created:
  targets: [$Key/customer-data.status.keyID]

drift:
  - {call: update_alias, with: {AliasName: alias/customer-data, TargetKeyId: $Key/next-key.status.keyID}}

fixed:
  - {name: alias/renamed}

edits:
  # The name is the same one, without its prefix.
  - spec: {name: customer-data, targetKeyRef: {from: {name: next-key}}}
    shows:
      targets: [$Key/next-key.status.keyID]

adopt: {name: customer-data}
