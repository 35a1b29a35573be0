apiVersion: ec2.services.k8s.aws/v1alpha1
kind: ElasticIPAddress
metadata:
  name: nat-address
spec:
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
