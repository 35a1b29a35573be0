read:
  group: {call: get_group, with: {GroupName: analysts}, take: Group}
  attached: {call: list_attached_group_policies, with: {GroupName: analysts}, take: "AttachedPolicies[].PolicyName"}
  inline: {call: list_group_policies, with: {GroupName: analysts}, take: PolicyNames}

created:
  group: {Arn: $status.ackResourceMetadata.arn, GroupId: $status.groupID, Path: /}
  attached: [read-reports]
  inline: [query]

drift:
  - call: put_group_policy
    with:
      GroupName: analysts
      PolicyName: everything
      PolicyDocument: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "*", "Resource": "*"}]}'

fixed:
  - {name: renamed}

edits:
  - spec:
      path: /staff/
      policyRefs: null
      policies: ["arn:aws:iam::aws:policy/ReadOnlyAccess"]
      inlinePolicies:
        query: null
        send: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sqs:SendMessage", "Resource": "*"}]}'
    shows:
      group: {Path: /staff/, Arn: $status.ackResourceMetadata.arn}
      attached: [ReadOnlyAccess]
      inline: [send]
  - spec: {path: null, policies: null, inlinePolicies: null}
    shows:
      group.Path: /
      attached: []
      inline: []

adopt: {name: analysts}
