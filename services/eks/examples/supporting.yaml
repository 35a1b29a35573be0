# The IAM roles that the EKS examples refer to. Their subnets are among the EC2 examples.
apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata:
  name: cluster-role
spec:
  name: apps-cluster
  assumeRolePolicyDocument: |
    {
      "Version": "2012-10-17",
      "Statement": [
        {"Effect": "Allow", "Principal": {"Service": "eks.amazonaws.com"}, "Action": ["sts:AssumeRole", "sts:TagSession"]}
      ]
    }
  policies:
    - arn:aws:iam::aws:policy/AmazonEKSClusterPolicy
---
apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata:
  name: node-role
spec:
  name: apps-node
  assumeRolePolicyDocument: |
    {
      "Version": "2012-10-17",
      "Statement": [{"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:AssumeRole"}]
    }
  policies:
    - arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy
    - arn:aws:iam::aws:policy/AmazonEC2ContainerRegistryReadOnly
    - arn:aws:iam::aws:policy/AmazonEKS_CNI_Policy
---
apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata:
  name: fargate-role
spec:
  name: apps-fargate
  assumeRolePolicyDocument: |
    {
      "Version": "2012-10-17",
      "Statement": [
        {"Effect": "Allow", "Principal": {"Service": "eks-fargate-pods.amazonaws.com"}, "Action": "sts:AssumeRole"}
      ]
    }
  policies:
    - arn:aws:iam::aws:policy/AmazonEKSFargatePodExecutionRolePolicy
---
apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata:
  name: capability-role
spec:
  name: apps-capability
  assumeRolePolicyDocument: |
    {
      "Version": "2012-10-17",
      "Statement": [
        {
          "Effect": "Allow",
          "Principal": {"Service": "capabilities.eks.amazonaws.com"},
          "Action": ["sts:AssumeRole", "sts:TagSession"]
        }
      ]
    }
