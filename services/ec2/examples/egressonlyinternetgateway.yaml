apiVersion: ec2.services.k8s.aws/v1alpha1
kind: EgressOnlyInternetGateway
metadata:
  name: ipv6-egress
spec:
  vpcRef:
    from: {name: main}
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
