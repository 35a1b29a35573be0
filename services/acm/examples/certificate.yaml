apiVersion: acm.services.k8s.aws/v1alpha1
kind: Certificate
metadata:
  name: storefront-tls
spec:
  domainName: shop.example.com
  subjectAlternativeNames:
    - "*.shop.example.com"
  keyAlgorithm: EC_prime256v1
  tags:
    - {key: team, value: storefront}
