read:
  template: {call: describe_repository_creation_templates, take: "repositoryCreationTemplates[0]"}

created:
  template:
    prefix: docker-hub
    appliedFor: [PULL_THROUGH_CACHE]
    description: Keeps the ten newest images
    lifecyclePolicy: {rules: [{rulePriority: 1}]}

drift:
  - {call: update_repository_creation_template, with: {prefix: docker-hub, appliedFor: [REPLICATION]}}

edits:
  - spec:
      appliedFor: [REPLICATION, PULL_THROUGH_CACHE]
      description: Keeps a month
      customRoleARN: arn:aws:iam::123456789012:role/create-repositories
      encryptionConfiguration:
        encryptionType: KMS
        kmsKey: arn:aws:kms:us-west-2:123456789012:key/0f1e2d3c-4b5a-6978-8796-a5b4c3d2e1f0
      resourceTags: [{key: team, value: platform}]
      imageTagMutability: IMMUTABLE_WITH_EXCLUSION
      imageTagMutabilityExclusionFilters: [{filterType: WILDCARD, filter: latest}]
      repositoryPolicy: |
        {"Version": "2012-10-17",
         "Statement": [{"Effect": "Allow", "Principal": {"AWS": "210987654321"}, "Action": "ecr:BatchGetImage"}]}
      lifecyclePolicy: |
        {"rules": [{"rulePriority": 2, "action": {"type": "expire"},
                    "selection": {"tagStatus": "any", "countType": "sinceImagePushed", "countUnit": "days", "countNumber": 30}}]}
    shows:
      template:
        appliedFor: [PULL_THROUGH_CACHE, REPLICATION]
        description: Keeps a month
        customRoleArn: $spec.customRoleARN
        encryptionConfiguration: {encryptionType: KMS, kmsKey: $spec.encryptionConfiguration.kmsKey}
        resourceTags: [{Key: team, Value: platform}]
        imageTagMutabilityExclusionFilters: [{filter: latest}]
        repositoryPolicy: {Statement: [{Effect: Allow}]}
        lifecyclePolicy: {rules: [{rulePriority: 2}]}
  - spec:
      description: null
      customRoleARN: null
      encryptionConfiguration: null
      resourceTags: null
      imageTagMutability: null
      imageTagMutabilityExclusionFilters: null
      repositoryPolicy: null
      lifecyclePolicy: null
    shows:
      template:
        description: null
        customRoleArn: null
        encryptionConfiguration: {encryptionType: AES256, kmsKey: null}
        resourceTags: []
        imageTagMutability: MUTABLE
        imageTagMutabilityExclusionFilters: []
        repositoryPolicy: null
        lifecyclePolicy: null

adopt: {prefix: $spec.prefix}
