apiVersion: sns.services.k8s.aws/v1alpha1
kind: PlatformEndpoint
metadata:
  name: till-tablet
spec:
  platformApplicationRef: {from: {name: shop-android}}
  token: replace-with-the-token-of-the-device
  customUserData: The tablet at the till
