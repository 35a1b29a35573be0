apiVersion: eks.services.k8s.aws/v1alpha1
kind: AccessEntry
metadata:
  name: reporter-access
spec:
  clusterRef:
    from: {name: apps}
  principalARN: arn:aws:iam::123456789012:role/reporter # This field has no Ref: use your account's ID.
  kubernetesGroups: [report-readers]
  accessPolicies:
    - policyARN: arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy
      accessScope:
        type: namespace
        namespaces: [reports]
  tags:
    team: platform
    stage: test
