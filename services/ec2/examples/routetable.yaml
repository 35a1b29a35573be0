apiVersion: ec2.services.k8s.aws/v1alpha1
kind: RouteTable
metadata:
  name: public-routes
spec:
  vpcRef:
    from: {name: main}
  routes:
    - destinationCIDRBlock: 0.0.0.0/0
      gatewayRef:
        from: {name: internet}
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
