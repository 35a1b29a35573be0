# The control plane, with its role and the key that encrypts its Secrets.
apiVersion: kms.services.k8s.aws/v1alpha1
kind: Key
metadata:
  name: cluster-secrets
spec:
  description: Encrypts the Secrets of cluster platform
  enableKeyRotation: true
---
apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata:
  name: control-plane
spec:
  name: platform-control-plane
  assumeRolePolicyDocument: |
    {
      "Version": "2012-10-17",
      "Statement": [
        {"Effect": "Allow", "Principal": {"Service": "eks.amazonaws.com"}, "Action": "sts:AssumeRole"}
      ]
    }
  policies:
    - arn:$(aws.partition):iam::aws:policy/AmazonEKSClusterPolicy
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Cluster
metadata:
  name: platform
spec:
  name: platform
  version: "1.32"
  roleRef: {from: {name: control-plane}}
  accessConfig:
    authenticationMode: API
  resourcesVPCConfig:
    endpointPrivateAccess: true
    subnetRefs:
      - from: {name: private-a}
      - from: {name: private-b}
      - from: {name: private-c}
  encryptionConfig:
    - resources: [secrets]
      provider:
        keyRef: {from: {name: cluster-secrets}}
  logging:
    clusterLogging:
      - enabled: true
        types: [api, audit, authenticator]
