apiVersion: eventbridge.services.k8s.aws/v1alpha1
kind: Endpoint
metadata:
  name: shop-failover
spec:
  name: shop
  eventBuses:
    - eventBusARN: arn:aws:events:us-west-2:123456789012:event-bus/shop
    - eventBusARN: arn:aws:events:us-east-1:123456789012:event-bus/shop
  routingConfig:
    failoverConfig:
      primary: {healthCheck: "arn:aws:route53:::healthcheck/0f1e2d3c-4b5a-6978-8796-a5b4c3d2e1f0"}
      secondary: {route: us-east-1}
  replicationConfig: {state: DISABLED}
