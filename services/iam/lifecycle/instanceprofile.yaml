objects:
  - apiVersion: iam.services.k8s.aws/v1alpha1
    kind: Role
    metadata: {name: auditor}
    spec:
      name: auditor
      assumeRolePolicyDocument: |
        {
          "Version": "2012-10-17",
          "Statement": [{"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:AssumeRole"}]
        }

read:
  profile: {call: get_instance_profile, with: {InstanceProfileName: reporter}, take: InstanceProfile}
tags: profile.Tags

created:
  profile: {InstanceProfileId: $status.instanceProfileID, Roles: [{RoleName: reporter}]}

drift:
  - {call: remove_role_from_instance_profile, with: {InstanceProfileName: reporter, RoleName: reporter}}

fixed:
  - {path: /other/}
  - {name: renamed}

edits:
  - spec: {roleRef: {from: {name: auditor}}}
    shows:
      profile.Roles: [{RoleName: auditor}]
  - spec: {roleRef: null}
    shows:
      profile.Roles: []
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {name: reporter}
