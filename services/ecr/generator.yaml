# yaml-language-server: $schema=../../generator/hints.schema.json
format: 2
service: ecr
sdk: 1.138.0
# ECR uses these on the caller's behalf: for a repository's KMS key, and for the role of a cache rule or a template.
permissions: [kms:CreateGrant, kms:DescribeKey, kms:RetireGrant, iam:CreateServiceLinkedRole, iam:PassRole]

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

  PullThroughCacheRule:
    description: A rule that caches the images of another registry, in repositories under a prefix.
    notes:
      - A slash at the end of a prefix makes no difference.
      - "`credentialARN` and `customRoleARN` can be changed, but not removed."
      - The IAM policy allows reading no secret. If ECR answers `UnableToAccessSecretException`, allow the controller `secretsmanager:GetSecretValue` on the secrets under `ecr-pullthroughcache/`.
      - "`registryID` must be the object's own account. For another, select a role in that account."
      - Deleting a rule leaves the repositories that it made. Rules have no tags, so after the cluster is lost one has to be adopted again.
      - moto has no cache rules, so this kind's tests rest wholly on our own extension of it.
    identity: [{name: ecrRepositoryPrefix}]
    create: {operation: CreatePullThroughCacheRule}
    read: {operation: DescribePullThroughCacheRules, input: {ecrRepositoryPrefixes: id}, items: pullThroughCacheRules}
    bulk: [{read: {operation: DescribePullThroughCacheRules, items: pullThroughCacheRules}}]
    delete: {operation: DeletePullThroughCacheRule, input: {ecrRepositoryPrefix: id}}
    spec:
      ecrRepositoryPrefix: {locked: true, normalise: without_slash}
      upstreamRegistryURL: {fixed: true, locked: true}
      upstreamRegistry: {fixed: true, locked: true, lateInit: true}
      credentialARN: {ref: {to: secretsmanager/Secret, value: arn}}
      customRoleARN: {ref: {to: iam/Role, value: arn}}
      upstreamRepositoryPrefix: {fixed: true, locked: true, default: ROOT, normalise: without_slash}
      registryID: {fixed: true, locked: true, lateInit: true, notImported: true, normalise: own_registry}
    status: {createdAt: {}}
    update:
      - {fields: &login [credentialARN, customRoleARN], set: UpdatePullThroughCacheRule, carry: *login}
    errors:
      notFound: [PullThroughCacheRuleNotFoundException]
      terminal: [ValidationException, UnsupportedUpstreamRegistryException]
    cloudFormation:
      type: "AWS::ECR::PullThroughCacheRule"
      differences:
        - {in: [spec.credentialARN, spec.customRoleARN, spec.upstreamRegistry], because: "DescribePullThroughCacheRules returns all three, and UpdatePullThroughCacheRule takes the first two."}
        - {in: ["secretsmanager:GetSecretValue"], because: "On all resources, it would open every secret of the account. The notes say when to add it."}

  RepositoryCreationTemplate:
    description: The settings of the repositories that ECR creates by itself under a prefix.
    notes:
      - A slash at the end of `prefix` makes no difference, and `ROOT` stands for all repositories that no other template covers.
      - Editing or deleting a template changes no repository that exists.
      - "`resourceTags` are for the repositories. Templates have no tags, so after the cluster is lost one has to be adopted again."
      - moto has no templates, so this kind's tests rest wholly on our own extension of it.
    identity: [{name: prefix}]
    create: {operation: CreateRepositoryCreationTemplate}
    read: {operation: DescribeRepositoryCreationTemplates, input: {prefixes: id}, items: repositoryCreationTemplates}
    bulk: [{read: {operation: DescribeRepositoryCreationTemplates, items: repositoryCreationTemplates}}]
    delete: {operation: DeleteRepositoryCreationTemplate, input: {prefix: id}}
    spec:
      prefix: {locked: true, normalise: without_slash}
      description: {default: ""}
      encryptionConfiguration: {default: {encryptionType: AES256}, compare: exact, lateInit: true}
      resourceTags: {default: [], key: [key], compare: exact}
      imageTagMutability: {default: MUTABLE}
      imageTagMutabilityExclusionFilters: {}
      repositoryPolicy: {default: "", compare: policy}
      lifecyclePolicy: {default: "", compare: document, normalise: rules_by_priority}
      appliedFor: {}
      customRoleARN: {default: "", ref: {to: iam/Role, value: arn}}
      encryptionConfiguration.kmsKey: {ref: {to: kms/Key, value: arn}}
    status: {createdAt: {}, updatedAt: {}}
    update:
      - fields:
          - description
          - encryptionConfiguration
          - resourceTags
          - imageTagMutability
          - imageTagMutabilityExclusionFilters
          - repositoryPolicy
          - lifecyclePolicy
          - appliedFor
          - customRoleARN
        set: {operation: UpdateRepositoryCreationTemplate, input: {prefix: id}}
        carry: *mutability
        omitToClear: [imageTagMutabilityExclusionFilters]
    errors:
      notFound: [TemplateNotFoundException]
      terminal: [ValidationException]
    cloudFormation:
      type: "AWS::ECR::RepositoryCreationTemplate"
