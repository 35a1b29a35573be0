apiVersion: eks.services.k8s.aws/v1alpha1
kind: Addon
metadata:
  name: vpc-cni
spec:
  name: vpc-cni
  clusterRef:
    from: {name: apps}
  resolveConflicts: OVERWRITE
  configurationValues: |
    env:
      ENABLE_PREFIX_DELEGATION: "true"
  tags:
    team: platform
    stage: test
