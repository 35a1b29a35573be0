apiVersion: elbv2.services.k8s.aws/v1alpha1
kind: Listener
metadata:
  name: storefront-http
spec:
  loadBalancerRef:
    from: {name: storefront}
  protocol: HTTP
  port: 80
  defaultActions:
    - type: forward
      targetGroupRef:
        from: {name: storefront-blue}
  tags:
    - {key: team, value: shop}
