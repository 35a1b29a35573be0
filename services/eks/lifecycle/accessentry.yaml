objects: &principal
  - apiVersion: iam.services.k8s.aws/v1alpha1
    kind: Role
    metadata: {name: principal}
    spec:
      name: reporter
      assumeRolePolicyDocument: |
        {
          "Version": "2012-10-17",
          "Statement": [{"Effect": "Allow", "Principal": {"Service": "ec2.amazonaws.com"}, "Action": "sts:AssumeRole"}]
        }

read:
  entry: {call: describe_access_entry, with: {clusterName: apps, principalArn: $spec.principalARN}, take: accessEntry}
  policies:
    call: list_associated_access_policies
    with: {clusterName: apps, principalArn: $spec.principalARN}
    take: associatedAccessPolicies
tags: entry.tags

created:
  entry: {type: STANDARD, kubernetesGroups: [report-readers]}
  policies:
    - policyArn: arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy
      accessScope: {type: namespace, namespaces: [reports]}

drift:
  - call: associate_access_policy
    with:
      clusterName: apps
      principalArn: $spec.principalARN
      policyArn: arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy
      accessScope: {type: cluster}

fixed:
  - {type: EC2_LINUX}

edits:
  - spec:
      username: reporter
      accessPolicies:
        - policyARN: arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy
          accessScope: {type: cluster}
        - policyARN: arn:aws:eks::aws:cluster-access-policy/AmazonEKSEditPolicy
          accessScope: {type: namespace, namespaces: [reports, jobs]}
    shows:
      entry: {username: reporter, kubernetesGroups: [report-readers]}
      policies:
        - policyArn: arn:aws:eks::aws:cluster-access-policy/AmazonEKSViewPolicy
          accessScope: {type: cluster, namespaces: []}
        - policyArn: arn:aws:eks::aws:cluster-access-policy/AmazonEKSEditPolicy
          accessScope: {type: namespace, namespaces: [reports, jobs]}
  - spec: {kubernetesGroups: [report-writers, auditors]}
    shows:
      entry: {username: reporter, kubernetesGroups: [report-writers, auditors]}
  - spec: {kubernetesGroups: null, accessPolicies: null, username: null}
    shows:
      ends_with(entry.username, '/reporter/{{SessionName}}'): true
      entry.kubernetesGroups: []
      policies: []
  - spec: {tags: {team: payments, stage: null, reviewed: ''}}
  - spec: {tags: null}

adopt: {clusterName: apps, principalARN: $spec.principalARN}

variants:
  node:
    objects: *principal
    spec: {type: EC2_LINUX, kubernetesGroups: null, accessPolicies: null}
    edits:
      - spec: {kubernetesGroups: []}
        shows:
          entry.type: EC2_LINUX
