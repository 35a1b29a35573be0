apiVersion: eks.services.k8s.aws/v1alpha1
kind: FargateProfile
metadata:
  name: jobs
spec:
  name: jobs
  clusterRef:
    from: {name: apps}
  podExecutionRoleRef:
    from: {name: fargate-role}
  subnetRefs:
    - from: {name: private-a}
    - from: {name: private-b}
  selectors:
    - namespace: jobs
    - namespace: reports
      labels: {compute: fargate}
  tags:
    team: platform
    stage: test
