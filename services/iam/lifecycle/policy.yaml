read:
  policy: {call: get_policy, with: {PolicyArn: $status.ackResourceMetadata.arn}, take: Policy}
  document:
    call: get_policy_version
    with: {PolicyArn: $read.policy.Arn, VersionId: $read.policy.DefaultVersionId}
    take: PolicyVersion.Document
tags: policy.Tags

created:
  policy: {PolicyName: read-reports, Path: /, Description: Read the reports bucket, PolicyId: $status.policyID}
  document.Statement: [{Action: ["s3:GetObject", "s3:ListBucket"]}]

drift:
  - call: create_policy_version
    with:
      PolicyArn: $read.policy.Arn
      SetAsDefault: true
      PolicyDocument: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "*", "Resource": "*"}]}'

fixed:
  - {description: Something else}
  - {path: /other/}
  - {name: renamed}

edits:
  - spec:
      policyDocument: |
        {"Version": "2012-10-17", "Statement": [{"Effect": "Deny", "Action": "s3:DeleteObject", "Resource": "*"}]}
    shows:
      document.Statement: [{Effect: Deny, Action: "s3:DeleteObject"}]
      policy.DefaultVersionId: $status.defaultVersionID
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {arn: $status.ackResourceMetadata.arn}
