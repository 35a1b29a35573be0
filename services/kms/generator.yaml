# yaml-language-server: $schema=../../generator/hints.schema.json
format: 2
service: kms
sdk: 1.140.0
# The first multi-Region key of an account makes KMS's own role.
permissions: [iam:CreateServiceLinkedRole]

errors:
  notFound: [NotFoundException]
  # A principal that was just created takes a while to be known to KMS.
  retry: ["MalformedPolicyDocumentException: invalid principals"]
  terminal:
    - InvalidAliasNameException
    - MalformedPolicyDocumentException
    - TagException
    - UnsupportedOperationException
    - ValidationException

shared:
  key: &key {to: Key, value: status.keyID}

kinds:
  Key:
    description: A KMS key.
    notes:
      - A delete schedules the key's deletion. The annotation `kms.services.k8s.aws/pending-window-in-days` gives the waiting period, from 7 to 30. The default is 7, and any other value holds the delete.
      - If the object is applied again in that time, it gets its key back, unless it asks for another sort of key. One that somebody else scheduled for deletion is restored and enabled, with a Warning.
      - A key that has gone is never made again, since a new one could decrypt nothing. One that somebody disabled is reported, and stays disabled.
      - A key whose material is yet to be imported counts as ready. `status.keyState` shows `PendingImport`.
      - Only the owner tag finds a key whose create was not answered, so each create first reads every key of the region. A `policy` must let the controller describe the key and list its tags.
      - Key states and the waiting period are tested on Tack's own extensions of moto.
    identity: [{name: keyID, created: keyMetadata.keyID}]
    create: {operation: CreateKey}
    read: {operation: DescribeKey}
    reads:
      tags: {operation: ListResourceTags, items: tags}
      access: {operation: GetKeyPolicy, input: &policy {policyName: {value: default}}, whenUsed: true}
      rotation: {operation: GetKeyRotationStatus, emptyOn: [UnsupportedOperationException], whenUsed: true}
    list: {operation: ListKeys, items: keys, key: keyID}
    findByOwnerTag: scan
    neverRecreate: true
    awsManaged: [{keyManager: AWS}]
    spec:
      description: {default: ""}
      policy: {read: access.policy, compare: policy}
      bypassPolicyLockoutSafetyCheck: {option: true}
      enableKeyRotation:
        type: boolean
        description: Whether KMS rotates the key's material by itself. Only a symmetric encryption key can be rotated.
        read: rotation.keyRotationEnabled
        default: false
      customKeyStoreID: {fixed: true, locked: true}
      keySpec: {fixed: true, locked: true, default: SYMMETRIC_DEFAULT, lateInit: true}
      keyUsage: {fixed: true, locked: true, default: ENCRYPT_DECRYPT, lateInit: true}
      multiRegion: {fixed: true, locked: true, default: false, lateInit: true}
      origin: {fixed: true, locked: true, default: AWS_KMS, lateInit: true}
    status:
      awsAccountID:
      cloudHsmClusterID:
      creationDate:
      deletionDate:
      enabled:
      encryptionAlgorithms:
      expirationModel:
      keyID:
      keyManager:
      keyState:
      macAlgorithms:
      multiRegionConfiguration:
      pendingDeletionWindowInDays:
      signingAlgorithms:
      validTo:
    tags: {add: TagResource, remove: UntagResource}
    update:
      - {fields: [description], set: UpdateKeyDescription}
      - {fields: [enableKeyRotation], set: EnableKeyRotation, clear: DisableKeyRotation}
      # Last, since a new policy may allow the controller less.
      - {fields: [policy], set: {operation: PutKeyPolicy, input: *policy}, carry: [bypassPolicyLockoutSafetyCheck]}
    state:
      path: keyState
      ready: [Enabled, PendingImport]
      impaired: [Disabled, Unavailable]
      ended: [PendingDeletion, PendingReplicaDeletion]
    delete: {operation: ScheduleKeyDeletion, hook: schedule_deletion}
    hooks: {restore: restore, operations: [CancelKeyDeletion, EnableKey]}
    cloudFormation:
      differences:
        - in: [spec.keySpec, spec.keyUsage, spec.multiRegion, spec.origin]
          because: KMS has no call that changes them. CloudFormation fails such an update, so as not to replace the key.

  Alias:
    description: A name for a KMS key.
    notes:
      - The prefix `alias/` is added to a `name` that lacks it.
      - An alias has no tags. One that exists already is never pointed at another key, unless it is adopted.
    identity: [{name: name}]
    create: {operation: CreateAlias}
    read: {operation: ListAliases, items: aliases, match: [{path: aliasName, is: id}]}
    list: {operation: ListAliases, items: aliases, key: aliasName}
    bulk: [{read: {operation: ListAliases, items: aliases}}]
    awsManaged: [{aliasName: alias/aws/*}]
    spec:
      name: {create: aliasName, normalise: with_prefix}
      targetKeyID: {compare: kmsKey, ref: *key}
    update:
      - {fields: [targetKeyID], set: UpdateAlias}
    delete: {operation: DeleteAlias}

  Grant:
    description: A grant that lets a principal use a KMS key.
    notes:
      - A grant cannot be changed. One that is retired or revoked outside the cluster is made again.
      - Without a `name`, the grant gets a random one, so that a repeated create makes no second grant.
      - Repeated creates are tested on Tack's own extension of moto.
    identity: [{name: keyID}, {name: grantID, created: grantID}]
    create: {operation: CreateGrant, token: name}
    read: {operation: ListGrants, items: grants, match: [{path: grantID, is: id}]}
    list: {operation: ListGrants, input: {keyID: id.keyID}, items: grants, key: grantID}
    # AWS's services make grants for the resources that they encrypt.
    awsManaged: [{granteePrincipal: ["*.amazonaws.com", "aws:*", AWS Internal]}]
    spec:
      keyID: {compare: kmsKey, ref: *key}
      name: {fixed: true, lateInit: true}
      granteePrincipal: {fixed: true, required: true}
      retiringPrincipal: {fixed: true}
      operations: {fixed: true}
      constraints: {fixed: true}
      grantTokens: {option: true}
    status:
      grantID:
      grantToken: {type: string, unused: true, description: KMS gives a token only when it creates a grant. Tack does not keep it.}
    delete: {operation: RevokeGrant}
    hooks: {identify: identify, operations: [ListGrants]}
