# yaml-language-server: $schema=../../generator/hints.schema.json
format: 2
service: ecr
sdk: 1.138.0
# ECR uses these on the caller's behalf, for a repository that is encrypted with a KMS key.
permissions: [kms:CreateGrant, kms:DescribeKey, kms:RetireGrant]
ackOnlyKinds: [PullThroughCacheRule, RepositoryCreationTemplate]

errors:
  notFound: [RepositoryNotFoundException]
  missing: [LifecyclePolicyNotFoundException, RepositoryPolicyNotFoundException]
  busy: [RepositoryNotEmptyException]
  # A principal that was just created takes a while to be known to ECR.
  retry: ["InvalidParameterException: Invalid repository policy provided"]
  terminal: [InvalidParameterException, InvalidTagParameterException]

kinds:
  Repository:
    description: An ECR repository.
    notes:
      - A repository that holds images is not deleted. The condition says so until they are gone.
    identity: [{name: name}]
    create: {operation: CreateRepository}
    read: {operation: DescribeRepositories}
    reads:
      tags: {operation: ListTagsForResource}
      lifecycle: {operation: GetLifecyclePolicy, emptyOn: [LifecyclePolicyNotFoundException]}
      access: {operation: GetRepositoryPolicy, emptyOn: [RepositoryPolicyNotFoundException]}
    spec:
      name: {create: repositoryName}
      registryID: {fixed: true, lateInit: true, notImported: true}
      encryptionConfiguration: {fixed: true, default: {encryptionType: AES256}, lateInit: true}
      encryptionConfiguration.kmsKey: {compare: kmsKey, ref: {to: kms/Key, value: arn}}
      imageScanningConfiguration: {default: {scanOnPush: false}, lateInit: true}
      imageTagMutability: {default: MUTABLE, lateInit: true}
      imageTagMutabilityExclusionFilters:
      lifecyclePolicy: {read: lifecycle.lifecyclePolicyText, compare: document, normalise: rules_by_priority}
      policy: {read: access.policyText, compare: policy}
    status: {createdAt, repositoryURI}
    columns:
      - {name: REGISTRY-ID, path: spec.registryID}
      - {name: IMAGE-TAG-MUTABILITY, path: spec.imageTagMutability}
    tags: {add: TagResource, remove: UntagResource}
    update:
      - {fields: [imageScanningConfiguration], set: PutImageScanningConfiguration}
      - fields: &mutability [imageTagMutability, imageTagMutabilityExclusionFilters]
        set: PutImageTagMutability
        carry: *mutability
        omitToClear: [imageTagMutabilityExclusionFilters]
      - fields: [lifecyclePolicy]
        set: PutLifecyclePolicy
        members: {lifecyclePolicy: lifecyclePolicyText}
        clear: DeleteLifecyclePolicy
      - {fields: [policy], set: SetRepositoryPolicy, members: {policy: policyText}, clear: DeleteRepositoryPolicy}
    delete:
      operation: DeleteRepository
      blockers:
        # Taking the reply as one item reads only its first page.
        image: {read: {operation: ListImages, input: {repositoryName: id}, items: .}, names: [imageIDs.imageDigest]}
