apiVersion: route53.services.k8s.aws/v1alpha1
kind: HostedZone
metadata:
  name: shop-zone
spec:
  name: shop.example.org
  hostedZoneConfig:
    comment: The shop's public names
  tags:
    - key: team
      value: platform
