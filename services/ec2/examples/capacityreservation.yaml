apiVersion: ec2.services.k8s.aws/v1alpha1
kind: CapacityReservation
metadata:
  name: batch-capacity
spec:
  instanceType: m5.large
  instancePlatform: Linux/UNIX
  availabilityZone: us-west-2a
  instanceCount: 2
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
