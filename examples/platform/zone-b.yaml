# Zone b: a public subnet with a NAT gateway, and a private subnet that goes out through it.
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: Subnet
metadata:
  name: public-b
spec:
  vpcRef: {from: {name: platform}}
  availabilityZone: $(aws.region)b
  cidrBlock: 10.40.1.0/24
  routeTableRefs:
    - from: {name: public}
  tags:
    - {key: kubernetes.io/role/elb, value: "1"}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: ElasticIPAddress
metadata:
  name: nat-b
spec:
  tags:
    - {key: Name, value: platform-nat-b}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: NATGateway
metadata:
  name: nat-b
spec:
  subnetRef: {from: {name: public-b}}
  allocationRef: {from: {name: nat-b}}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: RouteTable
metadata:
  name: private-b
spec:
  vpcRef: {from: {name: platform}}
  routes:
    - destinationCIDRBlock: 0.0.0.0/0
      natGatewayRef: {from: {name: nat-b}}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: Subnet
metadata:
  name: private-b
spec:
  vpcRef: {from: {name: platform}}
  availabilityZone: $(aws.region)b
  cidrBlock: 10.40.64.0/19
  routeTableRefs:
    - from: {name: private-b}
  tags:
    - {key: kubernetes.io/role/internal-elb, value: "1"}
