objects:
  - apiVersion: iam.services.k8s.aws/v1alpha1
    kind: Policy
    metadata: {name: boundary}
    spec:
      name: boundary
      policyDocument: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:*", "Resource": "*"}]}'

read:
  role: {call: get_role, with: {RoleName: reporter}, take: Role}
  attached: {call: list_attached_role_policies, with: {RoleName: reporter}, take: "AttachedPolicies[].PolicyName"}
  inline: {call: list_role_policies, with: {RoleName: reporter}, take: PolicyNames}
  document:
    call: get_role_policy
    with: {RoleName: reporter, PolicyName: publish-metrics}
    take: PolicyDocument
    absent: NoSuchEntity
tags: role.Tags

created:
  role:
    Arn: $status.ackResourceMetadata.arn
    RoleId: $status.roleID
    Description: Builds the nightly reports
    AssumeRolePolicyDocument: {Statement: [{Principal: {Service: [ec2.amazonaws.com, pods.eks.amazonaws.com]}}]}
  attached: [read-reports]
  inline: [publish-metrics]
  document.Statement[].Action[]: ["cloudwatch:PutMetricData"]

drift:
  - {call: update_role, with: {RoleName: reporter, Description: Changed in the console}}
  - {call: attach_role_policy, with: {RoleName: reporter, PolicyArn: $Policy/boundary.status.ackResourceMetadata.arn}}
  - {call: delete_role_policy, with: {RoleName: reporter, PolicyName: publish-metrics}}

fixed:
  - {path: /other/}
  - {name: renamed}

edits:
  - spec: {maxSessionDuration: 7200}
    shows:
      role: {MaxSessionDuration: 7200, Description: Builds the nightly reports}
  - spec:
      description: Builds the weekly reports
      permissionsBoundaryRef: {from: {name: boundary}}
      assumeRolePolicyDocument: |
        {
          "Version": "2012-10-17",
          "Statement": [{"Effect": "Allow", "Principal": {"Service": "lambda.amazonaws.com"}, "Action": "sts:AssumeRole"}]
        }
    shows:
      role:
        Description: Builds the weekly reports
        MaxSessionDuration: 7200
        PermissionsBoundary: {PermissionsBoundaryArn: $Policy/boundary.status.ackResourceMetadata.arn}
        AssumeRolePolicyDocument: {Statement: [{Principal: {Service: lambda.amazonaws.com}}]}
  - spec:
      policyRefs: [{from: {name: boundary}}]
      policies: ["arn:aws:iam::aws:policy/ReadOnlyAccess"]
      inlinePolicies:
        publish-metrics: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "logs:*", "Resource": "*"}]}'
        send: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sqs:SendMessage", "Resource": "*"}]}'
    shows:
      attached: [boundary, ReadOnlyAccess]
      inline: [publish-metrics, send]
      document.Statement: [{Action: "logs:*"}]
  - spec:
      description: null
      maxSessionDuration: null
      permissionsBoundaryRef: null
      policyRefs: null
      policies: null
      inlinePolicies: null
    shows:
      role: {Description: null, MaxSessionDuration: 3600, PermissionsBoundary: null}
      attached: []
      inline: []
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {name: reporter}
