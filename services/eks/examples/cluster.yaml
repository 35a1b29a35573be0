apiVersion: eks.services.k8s.aws/v1alpha1
kind: Cluster
metadata:
  name: apps
spec:
  name: apps
  version: "1.32"
  roleRef:
    from: {name: cluster-role}
  resourcesVPCConfig:
    endpointPublicAccess: true
    endpointPrivateAccess: true
    subnetRefs:
      - from: {name: private-a}
      - from: {name: private-b}
  accessConfig:
    authenticationMode: API_AND_CONFIG_MAP
  logging:
    clusterLogging:
      - enabled: true
        types: [api, audit]
  tags:
    team: platform
    stage: test
