apiVersion: ec2.services.k8s.aws/v1alpha1
kind: LaunchTemplate
metadata:
  name: workers
spec:
  name: workers
  versionDescription: Encrypted root volume
  data:
    instanceType: m5.large
    blockDeviceMappings:
      - deviceName: /dev/xvda
        ebs: {volumeSize: 50, volumeType: gp3, encrypted: true}
    metadataOptions:
      httpTokens: required
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
