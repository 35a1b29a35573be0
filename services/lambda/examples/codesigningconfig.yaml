apiVersion: lambda.services.k8s.aws/v1alpha1
kind: CodeSigningConfig
metadata:
  name: signed-releases
spec:
  description: Only what the release pipeline signed
  allowedPublishers:
    signingProfileVersionARNs: [arn:aws:signer:us-west-2:123456789012:/signing-profiles/releases/AbCdEf1234]
  tags:
    team: platform
    stage: test
