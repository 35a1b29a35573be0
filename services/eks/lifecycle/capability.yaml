objects:
  - apiVersion: iam.services.k8s.aws/v1alpha1
    kind: Role
    metadata: {name: deployer}
    spec:
      name: deployer
      assumeRolePolicyDocument: |
        {
          "Version": "2012-10-17",
          "Statement": [
            {"Effect": "Allow", "Principal": {"Service": "capabilities.eks.amazonaws.com"}, "Action": ["sts:AssumeRole", "sts:TagSession"]}
          ]
        }

read:
  capability: {call: describe_capability, with: {clusterName: apps, capabilityName: argocd}, take: capability}
tags: capability.tags

created:
  capability: {status: ACTIVE, type: ARGOCD, roleArn: $Role/capability-role.status.ackResourceMetadata.arn}
  capability.configuration.argoCd:
    namespace: argocd
    rbacRoleMappings: [{role: ADMIN, identities: [{type: SSO_GROUP, id: platform}]}]

drift:
  - {call: update_capability, with: {clusterName: apps, capabilityName: argocd, roleArn: $Role/deployer.status.ackResourceMetadata.arn}}

fixed:
  - {configuration: {argoCD: {namespace: other}}}

edits:
  - spec:
      roleRef: {from: {name: deployer}}
      configuration:
        argoCD:
          networkAccess: {vpceIDs: [vpce-0123456789abcdef0]}
          rbacRoleMappings:
            - {role: ADMIN, identities: [{type: SSO_GROUP, id: release}]}
            - {role: VIEWER, identities: [{type: SSO_GROUP, id: platform}, {type: SSO_GROUP, id: support}]}
    shows:
      capability.roleArn: $Role/deployer.status.ackResourceMetadata.arn
      capability.configuration.argoCd:
        networkAccess: {vpceIds: [vpce-0123456789abcdef0]}
        rbacRoleMappings:
          - {role: ADMIN, identities: [{id: release}]}
          - {role: VIEWER, identities: [{id: platform}, {id: support}]}
  - spec: {configuration: {argoCD: {networkAccess: null, rbacRoleMappings: null}}}
    shows:
      capability.configuration.argoCd: {networkAccess: {vpceIds: []}, rbacRoleMappings: []}
  - spec: {tags: {team: payments, stage: null, reviewed: ''}}
  - spec: {tags: null}

adopt: {clusterName: apps, name: argocd}

untested:
  deletePropagationPolicy: EKS has one value, RETAIN.
