read:
  profile: {call: describe_fargate_profile, with: {clusterName: apps, fargateProfileName: jobs}, take: fargateProfile}
tags: profile.tags

created:
  profile:
    status: ACTIVE
    podExecutionRoleArn: $Role/fargate-role.status.ackResourceMetadata.arn
    subnets: [$Subnet/private-a.status.subnetID, $Subnet/private-b.status.subnetID]
    selectors: [{namespace: jobs}, {namespace: reports, labels: {compute: fargate}}]

drift:
  - {call: untag_resource, with: {resourceArn: $status.ackResourceMetadata.arn, tagKeys: [team]}}

fixed:
  - {selectors: [{namespace: other}]}

edits:
  - spec: {tags: {team: payments, stage: null, reviewed: ''}}
  - spec: {tags: null}

adopt: {clusterName: apps, name: jobs}
