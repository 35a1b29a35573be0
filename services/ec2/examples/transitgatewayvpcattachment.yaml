apiVersion: ec2.services.k8s.aws/v1alpha1
kind: TransitGatewayVPCAttachment
metadata:
  name: main-to-hub
spec:
  transitGatewayRef:
    from: {name: hub}
  vpcRef:
    from: {name: main}
  subnetRefs:
    - from: {name: private-a}
  options:
    dnsSupport: enable
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
