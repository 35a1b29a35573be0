# The add-ons. The volume driver gets its role through Pod Identity. Those without an addonVersion start at EKS's default.
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Addon
metadata:
  name: vpc-cni
spec:
  name: vpc-cni
  clusterRef: {from: {name: platform}}
  resolveConflicts: OVERWRITE
  serviceAccountRoleRef: {from: {name: vpc-cni}}
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Addon
metadata:
  name: kube-proxy
spec:
  name: kube-proxy
  clusterRef: {from: {name: platform}}
  resolveConflicts: OVERWRITE
  addonVersion: v1.32.0-eksbuild.2
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Addon
metadata:
  name: coredns
spec:
  name: coredns
  clusterRef: {from: {name: platform}}
  resolveConflicts: OVERWRITE
  addonVersion: v1.11.4-eksbuild.1
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Addon
metadata:
  name: eks-pod-identity-agent
spec:
  name: eks-pod-identity-agent
  clusterRef: {from: {name: platform}}
---
apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata:
  name: ebs-csi-driver
spec:
  name: platform-ebs-csi-driver
  assumeRolePolicyDocument: |
    {
      "Version": "2012-10-17",
      "Statement": [
        {"Effect": "Allow", "Principal": {"Service": "pods.eks.amazonaws.com"}, "Action": ["sts:AssumeRole", "sts:TagSession"]}
      ]
    }
  policies:
    - arn:$(aws.partition):iam::aws:policy/service-role/AmazonEBSCSIDriverPolicy
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Addon
metadata:
  name: aws-ebs-csi-driver
spec:
  name: aws-ebs-csi-driver
  clusterRef: {from: {name: platform}}
  podIdentityAssociations:
    - serviceAccount: ebs-csi-controller-sa
      roleRef: {from: {name: ebs-csi-driver}}
