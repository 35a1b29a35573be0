read:
  repository: {call: describe_repositories, with: {repositoryNames: [shop/storefront]}, take: "repositories[0]"}
  labels: {call: list_tags_for_resource, with: {resourceArn: $read.repository.repositoryArn}, take: tags}
  lifecycle:
    call: get_lifecycle_policy
    with: {repositoryName: shop/storefront}
    take: lifecyclePolicyText
    absent: LifecyclePolicyNotFoundException
  policy:
    call: get_repository_policy
    with: {repositoryName: shop/storefront}
    take: policyText
    absent: RepositoryPolicyNotFoundException
tags: labels

created:
  repository:
    repositoryUri: $status.repositoryURI
    imageTagMutability: IMMUTABLE
    imageScanningConfiguration: {scanOnPush: true}
  lifecycle: {rules: [{selection: {countNumber: 14}}]}
  policy: null

drift:
  - {call: delete_lifecycle_policy, with: {repositoryName: shop/storefront}}
  - {call: put_image_tag_mutability, with: {repositoryName: shop/storefront, imageTagMutability: MUTABLE}}

fixed:
  - {encryptionConfiguration: {encryptionType: KMS}}
  - {name: shop/renamed}

edits:
  - spec:
      imageTagMutability: IMMUTABLE_WITH_EXCLUSION
      imageTagMutabilityExclusionFilters: [{filterType: WILDCARD, filter: latest}]
      imageScanningConfiguration: {scanOnPush: false}
      lifecyclePolicy: |
        {
          "rules": [
            {
              "rulePriority": 1,
              "selection": {"tagStatus": "any", "countType": "imageCountMoreThan", "countNumber": 100},
              "action": {"type": "expire"}
            }
          ]
        }
      policy: |
        {
          "Version": "2012-10-17",
          "Statement": [{"Sid": "Pull", "Effect": "Allow", "Principal": {"AWS": "111122223333"}, "Action": "ecr:BatchGetImage"}]
        }
    shows:
      repository:
        imageTagMutability: IMMUTABLE_WITH_EXCLUSION
        imageTagMutabilityExclusionFilters: [{filter: latest}]
        imageScanningConfiguration: {scanOnPush: false}
      lifecycle: {rules: [{selection: {countNumber: 100}}]}
      policy: {Statement: [{Sid: Pull}]}
  - spec:
      imageTagMutabilityExclusionFilters: [{filterType: WILDCARD, filter: dev-*}]
      imageScanningConfiguration: {scanOnPush: true}
    shows:
      repository:
        imageTagMutability: IMMUTABLE_WITH_EXCLUSION
        imageTagMutabilityExclusionFilters: [{filter: dev-*}]
        imageScanningConfiguration: {scanOnPush: true}
  - spec:
      imageTagMutability: null
      imageTagMutabilityExclusionFilters: null
      imageScanningConfiguration: null
      lifecyclePolicy: null
      policy: null
    shows:
      repository:
        imageTagMutability: MUTABLE
        imageTagMutabilityExclusionFilters: []
        imageScanningConfiguration: {scanOnPush: false}
      lifecycle: null
      policy: null
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {name: shop/storefront}
