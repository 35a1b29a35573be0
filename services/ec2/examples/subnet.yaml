apiVersion: ec2.services.k8s.aws/v1alpha1
kind: Subnet
metadata:
  name: public-a
spec:
  vpcRef:
    from: {name: main}
  cidrBlock: 10.0.0.0/24
  availabilityZone: us-west-2a
  mapPublicIPOnLaunch: true
  routeTableRefs:
    - from: {name: public-routes}
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
