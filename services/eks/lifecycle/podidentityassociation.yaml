objects:
  - apiVersion: iam.services.k8s.aws/v1alpha1
    kind: Role
    metadata: {name: archiver}
    spec:
      name: archiver
      assumeRolePolicyDocument: |
        {
          "Version": "2012-10-17",
          "Statement": [
            {"Effect": "Allow", "Principal": {"Service": "pods.eks.amazonaws.com"}, "Action": ["sts:AssumeRole", "sts:TagSession"]}
          ]
        }

read:
  association:
    call: describe_pod_identity_association
    with: {clusterName: apps, associationId: $status.associationID}
    take: association
tags: association.tags

created:
  association:
    associationArn: $status.associationARN
    namespace: reports
    serviceAccount: reporter
    roleArn: $Role/reporter.status.ackResourceMetadata.arn

drift:
  - call: update_pod_identity_association
    with: {clusterName: apps, associationId: $status.associationID, roleArn: $Role/archiver.status.ackResourceMetadata.arn}

fixed:
  - {serviceAccount: other}

edits:
  - spec:
      roleRef: {from: {name: archiver}}
      targetRoleRef: {from: {name: reporter}}
      disableSessionTags: true
      policy: '{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}]}'
    shows:
      association:
        roleArn: $Role/archiver.status.ackResourceMetadata.arn
        targetRoleArn: $Role/reporter.status.ackResourceMetadata.arn
        disableSessionTags: true
        policy: {Statement: [{Action: "s3:GetObject"}]}
  - spec: {targetRoleRef: null, disableSessionTags: null, policy: null}
    shows:
      association: {roleArn: $Role/archiver.status.ackResourceMetadata.arn, targetRoleArn: null, disableSessionTags: false, policy: null}
  - spec: {tags: {team: payments, stage: null, reviewed: ''}}
  - spec: {tags: null}

adopt: {clusterName: apps, associationID: $status.associationID}
