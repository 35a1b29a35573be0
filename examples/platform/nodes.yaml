# The nodes. An edit to the launch template makes a new version, and the node group rolls onto it.
apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata:
  name: nodes
spec:
  name: platform-nodes
  assumeRolePolicyDocument: |
    {
      "Version": "2012-10-17",
      "Statement": [
        {"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:AssumeRole"}
      ]
    }
  policies:
    - arn:$(aws.partition):iam::aws:policy/AmazonEKSWorkerNodePolicy
    - arn:$(aws.partition):iam::aws:policy/AmazonEC2ContainerRegistryReadOnly
---
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: LaunchTemplate
metadata:
  name: nodes
spec:
  name: platform-nodes
  data:
    instanceType: m6i.large
    blockDeviceMappings:
      - deviceName: /dev/xvda
        ebs: {volumeSize: 50, volumeType: gp3, encrypted: true}
    metadataOptions:
      httpTokens: required
---
apiVersion: eks.services.k8s.aws/v1alpha1
kind: Nodegroup
metadata:
  name: general
spec:
  variables:
    - name: template
      from:
        resource: {group: ec2.services.k8s.aws, kind: LaunchTemplate, name: nodes}
        path: .status.id
    - name: templateVersion
      from:
        resource: {group: ec2.services.k8s.aws, kind: LaunchTemplate, name: nodes}
        path: .status.latestVersion
  name: general
  version: "1.32"
  clusterRef: {from: {name: platform}}
  nodeRoleRef: {from: {name: nodes}}
  subnetRefs:
    - from: {name: private-a}
    - from: {name: private-b}
    - from: {name: private-c}
  launchTemplate:
    id: $(template)
    version: $(templateVersion)
  scalingConfig: {minSize: 3, desiredSize: 3, maxSize: 9}
