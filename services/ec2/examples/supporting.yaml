# Further objects that the EC2 and EKS examples refer to.
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: Subnet
metadata:
  name: private-a
spec:
  vpcRef:
    from: {name: main}
  cidrBlock: 10.0.16.0/20
  availabilityZone: us-west-2a
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: Subnet
metadata:
  name: private-b
spec:
  vpcRef:
    from: {name: main}
  cidrBlock: 10.0.32.0/20
  availabilityZone: us-west-2b
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: VPC
metadata:
  name: shared-services
spec:
  cidrBlocks:
    - 10.8.0.0/16
  enableDNSHostnames: true
