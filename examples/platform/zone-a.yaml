# Zone a: a public subnet with a NAT gateway, and a private subnet that goes out through it.
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: Subnet
metadata:
  name: public-a
spec:
  vpcRef: {from: {name: platform}}
  availabilityZone: $(aws.region)a
  cidrBlock: 10.40.0.0/24
  routeTableRefs:
    - from: {name: public}
  tags:
    - {key: kubernetes.io/role/elb, value: "1"}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: ElasticIPAddress
metadata:
  name: nat-a
spec:
  tags:
    - {key: Name, value: platform-nat-a}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: NATGateway
metadata:
  name: nat-a
spec:
  subnetRef: {from: {name: public-a}}
  allocationRef: {from: {name: nat-a}}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: RouteTable
metadata:
  name: private-a
spec:
  vpcRef: {from: {name: platform}}
  routes:
    - destinationCIDRBlock: 0.0.0.0/0
      natGatewayRef: {from: {name: nat-a}}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: Subnet
metadata:
  name: private-a
spec:
  vpcRef: {from: {name: platform}}
  availabilityZone: $(aws.region)a
  cidrBlock: 10.40.32.0/19
  routeTableRefs:
    - from: {name: private-a}
  tags:
    - {key: kubernetes.io/role/internal-elb, value: "1"}
