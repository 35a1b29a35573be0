apiVersion: ec2.services.k8s.aws/v1alpha1
kind: VPCPeeringConnection
metadata:
  name: to-shared-services
spec:
  vpcRef:
    from: {name: main}
  peerVPCRef:
    from: {name: shared-services}
  acceptRequest: true
  requesterPeeringConnectionOptions:
    allowDNSResolutionFromRemoteVPC: true
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
