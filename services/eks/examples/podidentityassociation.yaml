apiVersion: eks.services.k8s.aws/v1alpha1
kind: PodIdentityAssociation
metadata:
  name: reporter-pods
spec:
  clusterRef:
    from: {name: apps}
  namespace: reports
  serviceAccount: reporter
  roleRef:
    from: {name: reporter}
  tags:
    team: platform
    stage: test
