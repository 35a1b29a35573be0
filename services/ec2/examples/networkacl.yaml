apiVersion: ec2.services.k8s.aws/v1alpha1
kind: NetworkACL
metadata:
  name: private-acl
spec:
  vpcRef:
    from: {name: main}
  associations:
    - subnetRef:
        from: {name: private-a}
  entries:
    - ruleNumber: 100
      egress: false
      ruleAction: allow
      protocol: "6"
      portRange: {from: 443, to: 443}
      cidrBlock: 10.0.0.0/16
    - ruleNumber: 100
      egress: true
      ruleAction: allow
      protocol: "-1"
      cidrBlock: 0.0.0.0/0
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
