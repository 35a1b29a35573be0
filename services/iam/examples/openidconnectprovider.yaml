apiVersion: iam.services.k8s.aws/v1alpha1
kind: OpenIDConnectProvider
metadata:
  name: build-system
spec:
  url: https://tokens.example.com
  clientIDs:
    - sts.amazonaws.com
  thumbprints:
    - "0123456789abcdef0123456789abcdef01234567"
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
