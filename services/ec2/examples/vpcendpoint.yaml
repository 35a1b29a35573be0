apiVersion: ec2.services.k8s.aws/v1alpha1
kind: VPCEndpoint
metadata:
  name: registry-endpoint
spec:
  vpcRef:
    from: {name: main}
  serviceName: com.amazonaws.us-west-2.ecr.api
  vpcEndpointType: Interface
  privateDNSEnabled: true
  subnetRefs:
    - from: {name: private-a}
  securityGroupRefs:
    - from: {name: web}
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
