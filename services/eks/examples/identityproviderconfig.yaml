apiVersion: eks.services.k8s.aws/v1alpha1
kind: IdentityProviderConfig
metadata:
  name: staff-login
spec:
  clusterRef:
    from: {name: apps}
  oidc:
    identityProviderConfigName: staff
    issuerURL: https://login.example.com
    clientID: kubernetes
    usernameClaim: email
    groupsClaim: groups
    groupsPrefix: "staff:"
    requiredClaims: {hd: example.com}
  tags:
    team: platform
    stage: test
