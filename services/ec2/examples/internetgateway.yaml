apiVersion: ec2.services.k8s.aws/v1alpha1
kind: InternetGateway
metadata:
  name: internet
spec:
  vpcRef:
    from: {name: main}
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
