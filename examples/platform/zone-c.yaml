# Zone c: a public subnet with a NAT gateway, and a private subnet that goes out through it.
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: Subnet
metadata:
  name: public-c
spec:
  vpcRef: {from: {name: platform}}
  availabilityZone: $(aws.region)c
  cidrBlock: 10.40.2.0/24
  routeTableRefs:
    - from: {name: public}
  tags:
    - {key: kubernetes.io/role/elb, value: "1"}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: ElasticIPAddress
metadata:
  name: nat-c
spec:
  tags:
    - {key: Name, value: platform-nat-c}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: NATGateway
metadata:
  name: nat-c
spec:
  subnetRef: {from: {name: public-c}}
  allocationRef: {from: {name: nat-c}}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: RouteTable
metadata:
  name: private-c
spec:
  vpcRef: {from: {name: platform}}
  routes:
    - destinationCIDRBlock: 0.0.0.0/0
      natGatewayRef: {from: {name: nat-c}}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: Subnet
metadata:
  name: private-c
spec:
  vpcRef: {from: {name: platform}}
  availabilityZone: $(aws.region)c
  cidrBlock: 10.40.96.0/19
  routeTableRefs:
    - from: {name: private-c}
  tags:
    - {key: kubernetes.io/role/internal-elb, value: "1"}
