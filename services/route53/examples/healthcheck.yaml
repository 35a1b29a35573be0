apiVersion: route53.services.k8s.aws/v1alpha1
kind: HealthCheck
metadata:
  name: shop-is-up
spec:
  healthCheckConfig:
    type: HTTPS_STR_MATCH
    fullyQualifiedDomainName: blue.shop.example.org
    resourcePath: /health
    searchString: ok
  tags:
    - key: team
      value: platform
