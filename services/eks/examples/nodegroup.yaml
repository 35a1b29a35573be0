apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata:
  name: general
spec:
  name: general
  clusterRef:
    from: {name: apps}
  nodeRoleRef:
    from: {name: node-role}
  subnetRefs:
    - from: {name: private-a}
    - from: {name: private-b}
  instanceTypes: [m5.large]
  scalingConfig: {minSize: 1, desiredSize: 2, maxSize: 4}
  labels:
    workload: general
  taints:
    - {key: example.com/starting, value: "true", effect: NO_SCHEDULE}
  tags:
    team: platform
    stage: test
