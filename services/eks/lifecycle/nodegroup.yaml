read:
  group: {call: describe_nodegroup, with: {clusterName: apps, nodegroupName: general}, take: nodegroup}
tags: group.tags

created:
  group:
    status: ACTIVE
    version: "1.32"
    nodeRole: $Role/node-role.status.ackResourceMetadata.arn
    subnets: [$Subnet/private-a.status.subnetID, $Subnet/private-b.status.subnetID]
    instanceTypes: [m5.large]
    scalingConfig: {minSize: 1, desiredSize: 2, maxSize: 4}
    labels: {workload: general}
    taints: [{key: example.com/starting, value: "true", effect: NO_SCHEDULE}]

drift:
  - {call: update_nodegroup_config, with: {clusterName: apps, nodegroupName: general, scalingConfig: {maxSize: 9}}}

neighbour:
  labels: {alpha.eksctl.io/nodegroup-name: neighbour}

fixed:
  - {capacityType: SPOT}
  - {instanceTypes: [m5.xlarge]}

edits:
  - spec:
      scalingConfig: {minSize: 5, desiredSize: 6, maxSize: 8}
      updateConfig: {maxUnavailable: 2}
      labels: {workload: null, tier: batch}
      taints: [{key: example.com/starting, value: "true", effect: NO_EXECUTE}, {key: batch, effect: PREFER_NO_SCHEDULE}]
    shows:
      group:
        scalingConfig: {minSize: 5, desiredSize: 6, maxSize: 8}
        updateConfig: {maxUnavailable: 2}
        labels: {workload: null, tier: batch}
        taints: [{key: example.com/starting, effect: NO_EXECUTE}, {key: batch, effect: PREFER_NO_SCHEDULE}]
  - spec: {updateConfig: {maxUnavailable: null, maxUnavailablePercentage: 25}, labels: null, taints: null}
    shows:
      group: {updateConfig: {maxUnavailable: null, maxUnavailablePercentage: 25}, labels: null, taints: []}
  - spec: {updateConfig: null}
    shows:
      group.updateConfig: {maxUnavailable: 1, maxUnavailablePercentage: null}
  - spec: {tags: {team: payments, stage: null, reviewed: ''}}
  - spec: {tags: null}

adopt: {clusterName: apps, name: general}

variants:
  template:
    spec: {instanceTypes: null, launchTemplate: {name: workers, version: "1"}}
    objects:
      - apiVersion: ec2.services.k8s.aws/v1alpha1
        kind: LaunchTemplate
        metadata: {name: nodes}
        spec:
          name: workers
          data: {instanceType: m5.large}
    created:
      group.launchTemplate: {name: workers, version: "1"}
    edits:
      - before:
          - service: ec2
            call: create_launch_template_version
            with: {LaunchTemplateName: workers, SourceVersion: "1", LaunchTemplateData: {InstanceType: m5.large}}
        spec: {launchTemplate: {version: "2"}}
        shows:
          group: {version: "1.32", launchTemplate: {version: "2"}}
      - spec: {launchTemplate: {version: $Latest}, releaseVersion: 1.32.9-20261101}
        shows:
          group: {version: "1.32", releaseVersion: 1.32.9-20261101, launchTemplate: {version: "2"}}
      - before:
          - {call: update_cluster_version, with: {name: apps, version: "1.33"}}
        spec: {version: "1.33", releaseVersion: null}
        shows:
          group.version: "1.33"
