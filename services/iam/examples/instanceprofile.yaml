apiVersion: iam.services.k8s.aws/v1alpha1
kind: InstanceProfile
metadata:
  name: reporter-profile
spec:
  name: reporter
  roleRef:
    from: {name: reporter}
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
