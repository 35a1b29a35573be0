apiVersion: sns.services.k8s.aws/v1alpha1
kind: Topic
metadata:
  name: order-events
spec:
  name: order-events
  displayName: Order events
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
