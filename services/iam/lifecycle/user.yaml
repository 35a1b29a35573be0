objects:
  - apiVersion: iam.services.k8s.aws/v1alpha1
    kind: Policy
    metadata: {name: boundary}
    spec:
      name: boundary
      policyDocument: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:*", "Resource": "*"}]}'

read:
  user: {call: get_user, with: {UserName: report-uploader}, take: User}
  attached: {call: list_attached_user_policies, with: {UserName: report-uploader}, take: "AttachedPolicies[].PolicyName"}
  inline: {call: list_user_policies, with: {UserName: report-uploader}, take: PolicyNames}
tags: user.Tags

created:
  user: {Arn: $status.ackResourceMetadata.arn, UserId: $status.userID, Path: /}
  attached: [read-reports]
  inline: [upload]

drift:
  - {call: detach_user_policy, with: {UserName: report-uploader, PolicyArn: $Policy/read-reports.status.ackResourceMetadata.arn}}

fixed:
  - {name: renamed}

edits:
  - spec:
      path: /robots/
      permissionsBoundaryRef: {from: {name: boundary}}
      policyRefs: [{from: {name: boundary}}]
      inlinePolicies:
        upload: null
        send: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sqs:SendMessage", "Resource": "*"}]}'
    shows:
      user:
        Path: /robots/
        Arn: $status.ackResourceMetadata.arn
        PermissionsBoundary: {PermissionsBoundaryArn: $Policy/boundary.status.ackResourceMetadata.arn}
      attached: [boundary]
      inline: [send]
  - spec: {path: null, permissionsBoundaryRef: null, policyRefs: null, inlinePolicies: null}
    shows:
      user: {Path: /, PermissionsBoundary: null}
      attached: []
      inline: []
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {name: report-uploader}
