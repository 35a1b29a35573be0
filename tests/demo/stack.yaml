# An EKS cluster with its network and roles, listed in dependency order. Any order converges.
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: VPC
metadata:
  name: shop
spec:
  cidrBlocks: [10.20.0.0/16]
  enableDNSHostnames: true
  enableDNSSupport: true
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: InternetGateway
metadata:
  name: shop
spec:
  vpcRef: {from: {name: shop}}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: RouteTable
metadata:
  name: public
spec:
  vpcRef: {from: {name: shop}}
  routes:
    - destinationCIDRBlock: 0.0.0.0/0
      gatewayRef: {from: {name: shop}}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: Subnet
metadata:
  name: public-a
spec:
  vpcRef: {from: {name: shop}}
  availabilityZone: us-west-2a
  cidrBlock: 10.20.0.0/20
  mapPublicIPOnLaunch: true
  routeTableRefs:
    - from: {name: public}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: Subnet
metadata:
  name: public-b
spec:
  vpcRef: {from: {name: shop}}
  availabilityZone: us-west-2b
  cidrBlock: 10.20.16.0/20
  mapPublicIPOnLaunch: true
  routeTableRefs:
    - from: {name: public}
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: SecurityGroup
metadata:
  name: control-plane
spec:
  name: shop-control-plane
  description: The Kubernetes API, from inside the VPC
  vpcRef: {from: {name: shop}}
  ingressRules:
    - ipProtocol: tcp
      fromPort: 443
      toPort: 443
      ipRanges:
        - cidrIP: 10.20.0.0/16
---
apiVersion: iam.services.k8s.aws/v1alpha1
kind: Policy
metadata:
  name: read-assets
spec:
  name: shop-read-assets
  policyDocument: |
    {
      "Version": "2012-10-17",
      "Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::shop-assets/*"}]
    }
---
apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata:
  name: control-plane
spec:
  name: shop-control-plane
  assumeRolePolicyDocument: |
    {
      "Version": "2012-10-17",
      "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "eks.amazonaws.com"}}]
    }
  policies:
    - arn:aws:iam::aws:policy/AmazonEKSClusterPolicy
---
apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata:
  name: nodes
spec:
  name: shop-nodes
  assumeRolePolicyDocument: |
    {
      "Version": "2012-10-17",
      "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "ec2.amazonaws.com"}}]
    }
  policies:
    - arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy
    - arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy
    - arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryReadOnly
  policyRefs:
    - from: {name: read-assets}
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Cluster
metadata:
  name: shop
spec:
  name: shop
  roleRef: {from: {name: control-plane}}
  resourcesVPCConfig:
    subnetRefs:
      - from: {name: public-a}
      - from: {name: public-b}
    securityGroupRefs:
      - from: {name: control-plane}
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata:
  name: workers
spec:
  name: workers
  clusterRef: {from: {name: shop}}
  nodeRoleRef: {from: {name: nodes}}
  subnetRefs:
    - from: {name: public-a}
    - from: {name: public-b}
  scalingConfig: {minSize: 1, desiredSize: 2, maxSize: 4}
