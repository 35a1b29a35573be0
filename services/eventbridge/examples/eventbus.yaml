apiVersion: eventbridge.services.k8s.aws/v1alpha1
kind: EventBus
metadata:
  name: shop-bus
spec:
  name: shop
  tags:
    - {key: team, value: platform}
