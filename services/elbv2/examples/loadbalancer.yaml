apiVersion: elbv2.services.k8s.aws/v1alpha1
kind: LoadBalancer
metadata:
  name: storefront
spec:
  name: storefront
  type: application
  scheme: internal
  subnetRefs:
    - from: {name: private-a}
    - from: {name: private-b}
  securityGroupRefs:
    - from: {name: web}
  attributes:
    - {key: idle_timeout.timeout_seconds, value: "120"}
  tags:
    - {key: team, value: shop}
