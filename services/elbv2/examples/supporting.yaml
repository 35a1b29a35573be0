apiVersion: elbv2.services.k8s.aws/v1alpha1
kind: TargetGroup
metadata:
  name: storefront-green
spec:
  name: storefront-green
  protocol: HTTP
  port: 8080
  targetType: ip
  vpcRef:
    from: {name: main}
