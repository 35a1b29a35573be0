read:
  config: {call: get_code_signing_config, with: {CodeSigningConfigArn: &arn $status.ackResourceMetadata.arn}, take: CodeSigningConfig}
  tags: {call: list_tags, with: {Resource: *arn}, take: Tags}
tags: tags

created:
  config: {Description: Only what the release pipeline signed, CodeSigningPolicies: {UntrustedArtifactOnDeployment: Warn}}

drift:
  - {call: update_code_signing_config, with: {CodeSigningConfigArn: *arn, Description: Changed}}

edits:
  - spec:
      description: Only signed code
      allowedPublishers: {signingProfileVersionARNs: [&profile "arn:aws:signer:us-west-2:123456789012:/signing-profiles/releases/GhIjKl5678"]}
      codeSigningPolicies: {untrustedArtifactOnDeployment: Enforce}
      tags: {team: media, stage: null}
    shows:
      config:
        Description: Only signed code
        AllowedPublishers: {SigningProfileVersionArns: [*profile]}
        CodeSigningPolicies: {UntrustedArtifactOnDeployment: Enforce}
  - spec: {description: null, codeSigningPolicies: null, tags: null}
    shows:
      config: {Description: null, CodeSigningPolicies: {UntrustedArtifactOnDeployment: Warn}}

adopt: {arn: *arn}
