apiVersion: ec2.services.k8s.aws/v1alpha1
kind: NATGateway
metadata:
  name: nat
spec:
  subnetRef:
    from: {name: public-a}
  allocationRef:
    from: {name: nat-address}
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
