apiVersion: ec2.services.k8s.aws/v1alpha1
kind: DHCPOptions
metadata:
  name: internal-dns
spec:
  dhcpConfigurations:
    - key: domain-name
      values: [internal.example.com]
    - key: domain-name-servers
      values: [10.0.0.2, 10.8.0.2]
  vpcRefs:
    - from: {name: main}
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
