apiVersion: secretsmanager.services.k8s.aws/v1alpha1
kind: Secret
metadata:
  name: payment-token
spec:
  name: shop/payment-token
  description: The shop's token for its payment provider
  secretString:
    name: payment-token-value
    key: token
  tags:
    - key: team
      value: payments
