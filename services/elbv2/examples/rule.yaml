apiVersion: elbv2.services.k8s.aws/v1alpha1
kind: Rule
metadata:
  name: storefront-api
spec:
  listenerRef:
    from: {name: storefront-http}
  priority: 10
  conditions:
    - field: path-pattern
      pathPatternConfig:
        values: [/api/*]
  actions:
    - type: forward
      targetGroupRef:
        from: {name: storefront-green}
  tags:
    - {key: team, value: shop}
