apiVersion: ec2.services.k8s.aws/v1alpha1
kind: TransitGateway
metadata:
  name: hub
spec:
  description: Joins the VPCs of this region
  options:
    amazonSideASN: 64600
    dnsSupport: enable
    multicastSupport: disable
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
