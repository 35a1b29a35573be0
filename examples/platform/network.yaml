# The VPC and its way to the internet. Each zone's subnets are in a file of their own.
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: VPC
metadata:
  name: platform
spec:
  cidrBlocks: [10.40.0.0/16]
  enableDNSHostnames: true
  enableDNSSupport: true
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: InternetGateway
metadata:
  name: platform
spec:
  vpcRef: {from: {name: platform}}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: RouteTable
metadata:
  name: public
spec:
  vpcRef: {from: {name: platform}}
  routes:
    - destinationCIDRBlock: 0.0.0.0/0
      gatewayRef: {from: {name: platform}}
