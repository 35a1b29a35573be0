# yaml-language-server: $schema=../../generator/hints.schema.json
format: 2
service: secretsmanager
sdk: 1.135.0
# Secrets Manager uses these on the caller's behalf, for a secret that is encrypted with a KMS key.
permissions: [kms:Decrypt, kms:DescribeKey, kms:Encrypt, kms:GenerateDataKey]

errors:
  notFound: [ResourceNotFoundException]
  terminal: [InvalidParameterException, ValidationException]

shared:
  secret: &secret {secretID: id}

kinds:
  Secret:
    description: A secret in Secrets Manager, whose value comes from a Kubernetes Secret.
    notes:
      - A new value in the Kubernetes Secret makes one new version. Tack never reads the value from AWS, so one that is put there by others, or by rotation, stays until then.
      - A secret that is adopted keeps its value until the Kubernetes Secret changes.
      - A deleted secret can be restored for 30 days, during which its name is taken. Tack never forces a delete. Its replicas are removed first, as AWS requires.
      - If the object is applied again in that time, it gets its secret back. One that somebody else scheduled for deletion is restored, with a Warning.
      - The key of a replica cannot be changed. Remove the region, and add it again. A replica that failed is reported and tried again.
      - The recovery window and the keys of replicas are tested on Tack's own extensions of moto.
    identity: [{name: name}]
    uniqueID: arn
    create: {operation: CreateSecret}
    read: {operation: DescribeSecret, input: *secret, items: .}
    list: {operation: ListSecrets, items: secretList, key: name}
    awsManaged: [{owningService: "*"}]
    spec:
      name: {locked: true}
      description: {default: ""}
      kmsKeyID: {compare: kmsKey, default: alias/aws/secretsmanager, omitDefault: true, ref: {to: kms/Key, value: status.keyID}}
      secretString: {secret: true}
      replicaRegions: {create: addReplicaRegions, read: replicas, key: [region], keep: retry_failed}
      replicaRegions.kmsKeyID: {compare: kmsKey, neverCleared: true}
      forceOverwriteReplicaSecret: {option: true}
    status:
      id: arn
      replicationStatus: {volatile: true}
      versionID: {description: The version that has the label AWSCURRENT.}
    tags:
      add: {operation: TagResource, input: *secret}
      remove: {operation: UntagResource, input: *secret}
    update:
      - {fields: [description], set: {operation: UpdateSecret, input: *secret}}
      - {fields: [kmsKeyID], set: {operation: UpdateSecret, input: *secret}}
      # A value that comes with a new key must not be stored under the old one.
      - {fields: [secretString], set: {operation: PutSecretValue, input: *secret}, after: [kmsKeyID]}
      - fields: [replicaRegions]
        add:
          operation: ReplicateSecretToRegions
          input: {secretID: id, addReplicaRegions: items, forceOverwriteReplicaSecret: spec.forceOverwriteReplicaSecret}
        remove: {operation: RemoveRegionsFromReplication, input: {secretID: id, removeReplicaRegions: item.region}}
        hook: keep_replica_keys
    state:
      path: state
      ready: [Active]
      impairedIf: [{replicationStatus.status: [InProgress, Failed]}]
      ended: [PendingDeletion]
      reason: [replicaFailures]
    delete: {operation: DeleteSecret, input: *secret, drain: [replicaRegions]}
    hooks:
      observe: observe
      provides: {state: string, versionID: string, replicas: list of ReplicaRegionType, replicaFailures: list of string}
      restore: restore
      operations: [RestoreSecret]
