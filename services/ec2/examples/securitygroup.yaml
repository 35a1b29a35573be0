apiVersion: ec2.services.k8s.aws/v1alpha1
kind: SecurityGroup
metadata:
  name: web
spec:
  name: web
  description: Web servers
  vpcRef:
    from: {name: main}
  ingressRules:
    - ipProtocol: tcp
      fromPort: 443
      toPort: 443
      ipRanges:
        - {cidrIP: 10.0.0.0/16, description: Inside the VPC}
    - ipProtocol: tcp
      fromPort: 7946
      toPort: 7946
      userIDGroupPairs:
        - description: Other members of this group
          groupRef:
            from: {name: web}
  # Without egress rules, nothing may go out.
  egressRules:
    - ipProtocol: "-1"
      ipRanges:
        - cidrIP: 0.0.0.0/0
  tags:
    - {key: team, value: platform}
    - {key: stage, value: test}
