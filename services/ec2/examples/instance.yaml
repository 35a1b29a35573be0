apiVersion: ec2.services.k8s.aws/v1alpha1
kind: Instance
metadata:
  name: bastion
spec:
  imageID: ami-0123456789abcdef0 # Use an image of your region.
  instanceType: t3.large
  subnetRef:
    from: {name: private-a}
  blockDeviceMappings:
    - deviceName: /dev/xvda
      ebs: {volumeSize: 20, volumeType: gp3}
  metadataOptions:
    httpTokens: required
  userData: IyEvYmluL3NoCmVjaG8gcmVhZHkK # Base64.
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
