apiVersion: ec2.services.k8s.aws/v1alpha1
kind: VPCEndpointServiceConfiguration
metadata:
  name: reports-service
spec:
  acceptanceRequired: true
  networkLoadBalancerARNs:
    - arn:aws:elasticloadbalancing:us-west-2:123456789012:loadbalancer/net/reports/0123456789abcdef
  allowedPrincipals:
    - arn:aws:iam::111122223333:root
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
