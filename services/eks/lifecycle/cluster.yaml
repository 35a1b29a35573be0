objects:
  - apiVersion: ec2.services.k8s.aws/v1alpha1
    kind: Subnet
    metadata: {name: private-c}
    spec:
      vpcRef: {from: {name: main}}
      cidrBlock: 10.0.48.0/20
      availabilityZone: us-west-2a

read:
  cluster: {call: describe_cluster, with: {name: apps}, take: cluster}
tags: cluster.tags

created:
  cluster:
    status: ACTIVE
    version: "1.32"
    endpoint: $status.endpoint
    roleArn: $Role/cluster-role.status.ackResourceMetadata.arn
    accessConfig: {authenticationMode: API_AND_CONFIG_MAP}
    resourcesVpcConfig:
      subnetIds: [$Subnet/private-a.status.subnetID, $Subnet/private-b.status.subnetID]
      clusterSecurityGroupId: $status.clusterSecurityGroupID
      endpointPublicAccess: true
      endpointPrivateAccess: true
  cluster.logging.clusterLogging[?enabled].types[]: [api, audit]

drift:
  - {call: update_cluster_config, with: {name: apps, logging: {clusterLogging: [{enabled: false, types: [audit]}]}}}

fixed:
  - {roleRef: {from: {name: node-role}}}
  - {kubernetesNetworkConfig: {ipFamily: ipv6}}

edits:
  # EKS takes one type of update at a time, so each of these edits is several calls.
  - spec:
      version: "1.33"
      logging: {clusterLogging: [{enabled: true, types: [audit, scheduler]}]}
      accessConfig: {authenticationMode: API}
      resourcesVPCConfig:
        endpointPrivateAccess: false
        publicAccessCIDRs: [192.0.2.0/24]
        subnetRefs: [{from: {name: private-b}}, {from: {name: private-c}}]
        securityGroupRefs: [{from: {name: web}}]
    shows:
      cluster.logging.clusterLogging[?enabled].types[]: [audit, scheduler]
      cluster:
        version: "1.33"
        accessConfig: {authenticationMode: API}
        resourcesVpcConfig:
          endpointPublicAccess: true
          endpointPrivateAccess: false
          publicAccessCidrs: [192.0.2.0/24]
          subnetIds: [$Subnet/private-b.status.subnetID, $Subnet/private-c.status.subnetID]
          securityGroupIds: [$SecurityGroup/web.status.id]
  - spec:
      resourcesVPCConfig: {endpointPublicAccess: false, endpointPrivateAccess: true}
      upgradePolicy: {supportType: STANDARD}
      zonalShiftConfig: {enabled: true}
      deletionProtection: true
      controlPlaneScalingConfig: {tier: tier-xl}
      encryptionConfig:
        - resources: [secrets]
          provider: {keyARN: "arn:aws:kms:us-west-2:123456789012:key/01234567-89ab-cdef-0123-456789abcdef"}
      remoteNetworkConfig:
        remoteNodeNetworks: [{cidrs: [192.168.0.0/20]}]
        remotePodNetworks: [{cidrs: [192.168.16.0/20]}]
      kubeAPIServerConfig: {eventTTL: 30m, serviceNodePortRange: {minPort: 20000, maxPort: 32000}}
      kubeSchedulerConfig: {nodeResourcesFit: {scoringStrategy: {type: MostAllocated, resources: [{name: cpu, weight: 2}]}}}
      kubeControllerManagerConfig: {horizontalPodAutoscalerControllerConfig: {horizontalPodAutoscalerSyncPeriod: 10s}}
      computeConfig: {enabled: true, nodePools: [system], nodeRoleARN: "arn:aws:iam::123456789012:role/apps-node"}
      storageConfig: {blockStorage: {enabled: true}}
      kubernetesNetworkConfig: {elasticLoadBalancing: {enabled: true}}
    shows:
      cluster:
        resourcesVpcConfig: {endpointPublicAccess: false, endpointPrivateAccess: true}
        upgradePolicy: {supportType: STANDARD}
        zonalShiftConfig: {enabled: true}
        deletionProtection: true
        controlPlaneScalingConfig: {tier: tier-xl}
        encryptionConfig: [{provider: {keyArn: "$spec.encryptionConfig[0].provider.keyARN"}}]
        remoteNetworkConfig:
          remoteNodeNetworks: [{cidrs: [192.168.0.0/20]}]
          remotePodNetworks: [{cidrs: [192.168.16.0/20]}]
        kubeApiServerConfig: {eventTtl: 30m, serviceNodePortRange: {minPort: 20000, maxPort: 32000}}
        kubeSchedulerConfig: {nodeResourcesFit: {scoringStrategy: {type: MostAllocated, resources: [{name: cpu, weight: 2}]}}}
        kubeControllerManagerConfig: {horizontalPodAutoscalerControllerConfig: {horizontalPodAutoscalerSyncPeriod: 10s}}
        computeConfig: {enabled: true, nodePools: [system], nodeRoleArn: $Role/node-role.status.ackResourceMetadata.arn}
        storageConfig: {blockStorage: {enabled: true}}
        kubernetesNetworkConfig: {elasticLoadBalancing: {enabled: true}}
  - spec:
      logging: null
      zonalShiftConfig: null
      controlPlaneScalingConfig: null
      deletionProtection: null
      remoteNetworkConfig: null
      resourcesVPCConfig: {securityGroupRefs: null}
      computeConfig: {enabled: false, nodePools: null, nodeRoleARN: null}
      storageConfig: {blockStorage: {enabled: false}}
      kubernetesNetworkConfig: {elasticLoadBalancing: {enabled: false}}
    shows:
      cluster.logging.clusterLogging[?enabled].types[]: []
      cluster:
        resourcesVpcConfig: {securityGroupIds: [], endpointPublicAccess: false}
        zonalShiftConfig: {enabled: false}
        controlPlaneScalingConfig: {tier: standard}
        deletionProtection: false
        remoteNetworkConfig: {remoteNodeNetworks: [], remotePodNetworks: []}
        computeConfig: {enabled: false}
        storageConfig: {blockStorage: {enabled: false}}
        kubernetesNetworkConfig: {elasticLoadBalancing: {enabled: false}}
  - spec: {tags: {team: payments, stage: null, reviewed: ''}}
  - spec: {tags: null}

adopt: {name: apps}
