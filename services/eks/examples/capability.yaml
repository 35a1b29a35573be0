apiVersion: eks.services.k8s.aws/v1alpha1
kind: Capability
metadata:
  name: argocd
spec:
  name: argocd
  type: ARGOCD
  clusterRef:
    from: {name: apps}
  roleRef:
    from: {name: capability-role}
  deletePropagationPolicy: RETAIN
  configuration:
    argoCD:
      namespace: argocd
      awsIDC:
        idcInstanceARN: arn:aws:sso:::instance/ssoins-0123456789abcdef
        idcRegion: us-west-2
      rbacRoleMappings:
        - role: ADMIN
          identities:
            - {type: SSO_GROUP, id: platform}
  tags:
    team: platform
    stage: test
