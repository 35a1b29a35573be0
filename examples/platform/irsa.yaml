# IAM roles for service accounts: IAM trusts the cluster's issuer, and the network add-on gets a role through it.
apiVersion: iam.services.k8s.aws/v1alpha1
kind: OpenIDConnectProvider
metadata:
  name: platform
spec:
  variables:
    - name: issuer
      from:
        resource: {group: eks.services.k8s.aws, kind: Cluster, name: platform}
        path: .status.identity.oidc.issuer
  url: $(issuer)
  clientIDs: [sts.amazonaws.com]
---
apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata:
  name: vpc-cni
spec:
  variables:
    - name: provider
      from:
        resource: {group: iam.services.k8s.aws, kind: OpenIDConnectProvider, name: platform}
        path: .status.ackResourceMetadata.arn
    - name: issuer
      from:
        resource: {group: eks.services.k8s.aws, kind: Cluster, name: platform}
        path: .status.identity.oidc.issuer | ltrimstr("https://")
  name: platform-vpc-cni
  assumeRolePolicyDocument: |
    {
      "Version": "2012-10-17",
      "Statement": [
        {
          "Effect": "Allow",
          "Principal": {"Federated": "$(provider)"},
          "Action": "sts:AssumeRoleWithWebIdentity",
          "Condition": {
            "StringEquals": {
              "$(issuer):aud": "sts.amazonaws.com",
              "$(issuer):sub": "system:serviceaccount:kube-system:aws-node"
            }
          }
        }
      ]
    }
  policies:
    - arn:$(aws.partition):iam::aws:policy/AmazonEKS_CNI_Policy
