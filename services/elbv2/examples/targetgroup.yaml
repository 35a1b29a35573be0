apiVersion: elbv2.services.k8s.aws/v1alpha1
kind: TargetGroup
metadata:
  name: storefront-blue
spec:
  name: storefront-blue
  protocol: HTTP
  port: 8080
  targetType: ip
  vpcRef:
    from: {name: main}
  healthCheckPath: /healthz
  targets:
    - id: 10.0.16.10
  tags:
    - {key: team, value: shop}
