read:
  addon: {call: describe_addon, with: {clusterName: apps, addonName: vpc-cni}, take: addon}
  associations: {call: list_pod_identity_associations, with: {clusterName: apps}, take: associations}
tags: addon.tags

created:
  addon: {status: ACTIVE, configurationValues: {env: {ENABLE_PREFIX_DELEGATION: "true"}}}

drift:
  - {call: update_addon, with: {clusterName: apps, addonName: vpc-cni, configurationValues: '{"env": {"WARM_IP_TARGET": "9"}}'}}

fixed:
  - {name: coredns}

edits:
  - spec:
      addonVersion: v1.19.2-eksbuild.1
      configurationValues: '{"env": {"WARM_IP_TARGET": "2"}}'
      serviceAccountRoleRef: {from: {name: reporter}}
    shows:
      addon:
        addonVersion: v1.19.2-eksbuild.1
        configurationValues: {env: {WARM_IP_TARGET: "2", ENABLE_PREFIX_DELEGATION: null}}
        serviceAccountRoleArn: $Role/reporter.status.ackResourceMetadata.arn
  - spec:
      serviceAccountRoleRef: null
      podIdentityAssociations: [{serviceAccount: aws-node, roleRef: {from: {name: reporter}}}]
    shows:
      addon: {serviceAccountRoleArn: null, configurationValues: {env: {WARM_IP_TARGET: "2"}}}
      associations: [{serviceAccount: aws-node}]
  - spec: {configurationValues: null, podIdentityAssociations: null}
    shows:
      addon: {configurationValues: {env: null}, podIdentityAssociations: []}
      associations: []
  - spec: {resolveConflicts: PRESERVE}
  - spec: {tags: {team: payments, stage: null, reviewed: ''}}
  - spec: {tags: null}

adopt: {clusterName: apps, name: vpc-cni}
