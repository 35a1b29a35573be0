# yaml-language-server: $schema=../../generator/hints.schema.json
format: 2
service: eks
sdk: 1.160.0
# EKS checks these on the caller's behalf, when it is handed roles, subnets, launch templates and keys.
# Argo CD, as a capability, needs those of Identity Center.
permissions:
  - ec2:CreateTags
  - ec2:DeleteTags
  - ec2:DescribeKeyPairs
  - ec2:DescribeLaunchTemplateVersions
  - ec2:DescribeLaunchTemplates
  - ec2:DescribeRouteTables
  - ec2:DescribeSecurityGroups
  - ec2:DescribeSubnets
  - ec2:DescribeVpcs
  - ec2:RunInstances
  - iam:CreateServiceLinkedRole
  - iam:GetRole
  - iam:ListAttachedRolePolicies
  - iam:PassRole
  - identitystore:DescribeGroup
  - identitystore:ListGroups
  - identitystore:ListUsers
  - kms:CreateGrant
  - kms:DescribeKey
  - sso:CreateApplication
  - sso:CreateApplicationAssignment
  - sso:DeleteApplication
  - sso:DeleteApplicationAccessScope
  - sso:DeleteApplicationAssignment
  - sso:DeleteApplicationAuthenticationMethod
  - sso:DeleteApplicationGrant
  - sso:DescribeInstance
  - sso:DescribeRegisteredRegions
  - sso:ListApplicationAssignments
  - sso:PutApplicationAccessScope
  - sso:PutApplicationAssignmentConfiguration
  - sso:PutApplicationAuthenticationMethod
  - sso:PutApplicationGrant

errors:
  notFound: [ResourceNotFoundException, "ClientException: No cluster found for name"]
  missing: [ResourceNotFoundException]
  busy: [ResourceInUseException, ResourcePropagationDelayException]
  # A role that was just created or changed takes a while to be known to EKS.
  retry:
    - "InvalidParameterException: does not exist"
    - "InvalidParameterException: Error in role params"
    - "InvalidParameterException: Role could not be assumed"
    - "InvalidParameterException: Amazon EKS Managed Policies"
    - "InvalidParameterException: IAM role's policy must include"
    - "InvalidParameterException: CREATE_FAILED"
    - "InvalidParameterException: Misconfigured PodExecutionRole Trust Policy"
    - "InvalidParameterException: The specified principalArn is invalid"
    - "InvalidParameterException: Trust policy of the role provided is invalid"
  terminal: [InvalidParameterException, UnsupportedAvailabilityZoneException]

shared:
  tags: &tags {add: TagResource, remove: UntagResource}
  child: &child
    clusterName: {ref: Cluster}
    clientRequestToken: &token {option: true}
  childIdentity: &childIdentity [{name: clusterName}, {name: name}]
  role: &role {to: iam/Role, value: arn}
  subnet: &subnet {to: ec2/Subnet, value: status.subnetID}
  group: &group {to: ec2/SecurityGroup, value: status.id}
  state: &state
    path: status
    ready: [ACTIVE]
    impaired: [DEGRADED, UPDATE_FAILED]
    failed: [CREATE_FAILED, DELETE_FAILED, FAILED]
    deleting: [DELETING]
    reason: [health.issues.code, health.issues.message]
  follow: &follow
    id: update.id
    operation: DescribeUpdate
    input: {name: id.clusterName, updateID: item}
    status: update.status
    done: [Successful]
    failed: [Failed, Cancelled]
    reason: [update.errors.errorCode, update.errors.errorMessage]
  ownCluster: &ownCluster
    cluster: {operation: DescribeCluster, input: {name: id.clusterName}, emptyOn: [ResourceNotFoundException, "ClientException: No cluster found for name"]}
  cluster: &cluster {name: CLUSTER, path: spec.clusterName}
  status: &status {name: STATUS, path: status.status}

kinds:
  Cluster:
    description: An EKS control plane.
    notes:
      - Updates go one at a time, and each is followed to its end. One that fails is shown, and tried again after growing pauses.
      - A version or authentication mode that is several steps away is reached step by step. Going back is refused, though EKS allows one minor version for seven days.
      - Each step of an [upgrade](../upgrades.md) waits for the node groups and add-ons to catch up.
      - The annotation `eks.services.k8s.aws/force-upgrade` overrides EKS's readiness checks, and the waits for add-ons and for custom images.
      - A local cluster on Outposts also needs the right to manage instance profiles, which `iam-policy.json` does not give.
      - Encryption can be switched on once. It cannot be changed or removed.
      - To delete a protected cluster, set `deletionProtection` to false. That edit is applied even after the object is deleted.
    identity: [{name: name}]
    create: {operation: CreateCluster}
    read: {operation: DescribeCluster}
    reads:
      nodegroupNames: {operation: ListNodegroups, input: {clusterName: id}}
      nodegroups:
        operation: DescribeNodegroup
        each: observed.nodegroupNames
        input: {clusterName: id, nodegroupName: item}
        emptyOn: [ResourceNotFoundException]
      addonNames: {operation: ListAddons, input: {clusterName: id}}
      addons:
        operation: DescribeAddon
        each: observed.addonNames
        input: {clusterName: id, addonName: item}
        emptyOn: [ResourceNotFoundException]
      offers: {operation: DescribeAddonVersions, each: observed.addonNames, input: {addonName: item}}
    list: {operation: ListClusters}
    spec:
      name: {locked: true}
      clientRequestToken: *token
      roleARN: {fixed: true, ref: *role}
      version: {lateInit: true}
      accessConfig:
      accessConfig.authenticationMode: {lateInit: true}
      accessConfig.bootstrapClusterCreatorAdminPermissions: {fixed: true, writeOnly: true, default: true}
      bootstrapSelfManagedAddons: {fixed: true, writeOnly: true, default: true}
      computeConfig:
      computeConfig.enabled: {default: false, neverCleared: true}
      computeConfig.nodePools: {default: []}
      controlPlaneScalingConfig: {default: {tier: standard}, lateInit: true}
      deletionProtection: {default: false, lateInit: true}
      encryptionConfig:
      encryptionConfig.provider.keyARN: {compare: kmsKey, ref: kms/Key}
      kubeAPIServerConfig: {lateInit: true, notImported: true}
      kubeControllerManagerConfig: {lateInit: true, notImported: true}
      kubeSchedulerConfig: {lateInit: true, notImported: true}
      kubernetesNetworkConfig:
      kubernetesNetworkConfig.ipFamily: {fixed: true, default: ipv4, lateInit: true}
      kubernetesNetworkConfig.serviceIPv4CIDR: {fixed: true, compare: cidr, lateInit: true}
      logging: {normalise: enabled_logs, default: {clusterLogging: []}}
      outpostConfig: {fixed: true}
      remoteNetworkConfig: {compare: exact, default: {remoteNodeNetworks: [], remotePodNetworks: []}}
      remoteNetworkConfig.remoteNodeNetworks.cidrs: {compare: cidr}
      remoteNetworkConfig.remotePodNetworks.cidrs: {compare: cidr}
      resourcesVPCConfig: {omit: [controlPlaneEgressMode]}
      # Dropping a line from a manifest must not open an endpoint to the world, so these are never reset.
      resourcesVPCConfig.endpointPublicAccess: {default: true, neverCleared: true, lateInit: true}
      resourcesVPCConfig.endpointPrivateAccess: {default: false, neverCleared: true, lateInit: true}
      resourcesVPCConfig.publicAccessCIDRs: {compare: cidr, default: [0.0.0.0/0], neverCleared: true, lateInit: true}
      resourcesVPCConfig.securityGroupIDs: {default: [], ref: *group}
      resourcesVPCConfig.subnetIDs: {ref: *subnet}
      storageConfig:
      # Extended support costs more, so dropping the line does not opt in to it.
      upgradePolicy: {default: {supportType: EXTENDED}, neverCleared: true, lateInit: true}
      zonalShiftConfig: {default: {enabled: false}}
    status:
      clusterSecurityGroupID: resourcesVPCConfig.clusterSecurityGroupID
      <<: {certificateAuthority, connectorConfig, createdAt, endpoint, health, id, identity, platformVersion, status}
    columns:
      - {name: VERSION, path: spec.version}
      - *status
      - {name: PLATFORMVERSION, path: status.platformVersion, wide: true}
      - {name: ENDPOINT, path: status.endpoint, wide: true}
    tags: *tags
    state: *state
    follow: {<<: *follow, input: {updateID: item}}
    update:
      - {fields: [deletionProtection], set: UpdateClusterConfig}
      - {fields: [logging], hook: switch_logs}
      - fields: &endpoints
          - resourcesVPCConfig.endpointPublicAccess
          - resourcesVPCConfig.endpointPrivateAccess
          - resourcesVPCConfig.publicAccessCIDRs
        set: UpdateClusterConfig
        carry: [resourcesVPCConfig.endpointPublicAccess, resourcesVPCConfig.endpointPrivateAccess]
        hook: keep_access_list
      - fields: &network [resourcesVPCConfig.subnetIDs, resourcesVPCConfig.securityGroupIDs]
        set: UpdateClusterConfig
        carry: *network
      - {fields: [accessConfig.authenticationMode], hook: step_authentication_mode}
      - {fields: [upgradePolicy], set: UpdateClusterConfig}
      - {fields: [encryptionConfig], set: {operation: AssociateEncryptionConfig, input: {clusterName: id}}, hook: encrypt_once}
      - {fields: [version], hook: step_version, needs: [nodegroupNames, nodegroups, addonNames, addons, offers]}
      - fields: [computeConfig, storageConfig, kubernetesNetworkConfig.elasticLoadBalancing]
        hook: switch_auto_mode
      - {fields: [zonalShiftConfig, controlPlaneScalingConfig, remoteNetworkConfig], set: UpdateClusterConfig, each: true}
      - {fields: [kubeAPIServerConfig, kubeSchedulerConfig, kubeControllerManagerConfig], set: UpdateClusterConfig}
    delete:
      operation: DeleteCluster
      applyFirst: [deletionProtection]
      blockers:
        node group: {read: {operation: ListNodegroups, input: {clusterName: id}}, names: [""]}
        Fargate profile: {read: {operation: ListFargateProfiles, input: {clusterName: id}}, names: [""]}
    hooks: {operations: [UpdateClusterVersion]}
    cloudFormation:
      differences:
        - {in: [spec.encryptionConfig], because: AssociateEncryptionConfig turns it on for a cluster that has none.}
        - in: [iam:AddRoleToInstanceProfile, iam:CreateInstanceProfile, iam:DeleteInstanceProfile, iam:GetInstanceProfile,
            iam:RemoveRoleFromInstanceProfile, iam:TagInstanceProfile]
          because: Only a local cluster on Outposts needs them, and they reach every instance's role. Its owner adds them.

  Nodegroup:
    description: A managed group of nodes in an EKS cluster.
    notes:
      - A change of `version`, `releaseVersion` and the launch template's version together takes one rollout. The annotation `eks.services.k8s.aws/force-update-version` overrides disruption budgets.
      - In an [upgrade](../upgrades.md) the nodes follow the cluster one version at a time. With a custom image, `version` is never sent, and holds the rollout until the cluster has that version.
      - "`desiredSize` is sent at creation and when it is edited. Otherwise the size is moved only to stay between `minSize` and `maxSize`, so an autoscaler can set it."
      - "With the annotation `eks.services.k8s.aws/desired-size-managed-by: ack-eks-controller`, the size is kept at `desiredSize`. With `external-autoscaler`, even an edit is not sent."
      - A launch template version of `$Latest` or `$Default` is resolved by EKS at creation and at each rollout, and starts no rollout by itself.
    identity: *childIdentity
    create: {operation: CreateNodegroup, hook: create_in_turn, needs: [cluster]}
    read: {operation: DescribeNodegroup}
    reads: *ownCluster
    list: {operation: ListNodegroups}
    spec:
      <<: *child
      clusterName: {ref: Cluster, locked: true}
      name: {create: nodegroupName, locked: true}
      amiType: &locked {fixed: true, locked: true}
      capacityType: {fixed: true, default: ON_DEMAND, lateInit: true}
      diskSize: {<<: *locked, default: 20}
      instanceTypes: *locked
      labels: {marks: [{key: alpha.eksctl.io/*}]}
      launchTemplate:
      launchTemplate.id: {fixed: true}
      launchTemplate.name: {fixed: true}
      nodeRole: {<<: *locked, ref: *role}
      releaseVersion: {notImported: true}
      remoteAccess: *locked
      remoteAccess.sourceSecurityGroups: {ref: *group}
      scalingConfig: {lateInit: true}
      scalingConfig.desiredSize: {autoscaled: true}
      subnets: {<<: *locked, ref: *subnet}
      taints: {key: [key, effect], compare: exact}
      updateConfig: {default: {maxUnavailable: 1}, lateInit: true}
      version: {lateInit: true}
    status:
      desiredSize: scalingConfig.desiredSize
      <<: {createdAt, health, modifiedAt, releaseVersion, resources, status, version}
    columns:
      - *cluster
      - {name: VERSION, path: status.version}
      - *status
      - {name: RELEASEVERSION, path: status.releaseVersion, wide: true}
      - {name: DESIREDSIZE, path: status.desiredSize}
      - {name: MINSIZE, path: spec.scalingConfig.minSize}
      - {name: MAXSIZE, path: spec.scalingConfig.maxSize}
      - {name: DISKSIZE, path: spec.diskSize, wide: true}
    tags: *tags
    state: *state
    follow: *follow
    update:
      - fields: [scalingConfig, updateConfig, labels, taints]
        set: UpdateNodegroupConfig
        members:
          labels: {add: labels.addOrUpdateLabels, remove: labels.removeLabels}
          taints: {add: taints.addOrUpdateTaints, remove: taints.removeTaints}
        hook: remove_taints_later
      - {fields: [version, releaseVersion, launchTemplate.version], hook: roll_out, needs: [cluster]}
    delete: {operation: DeleteNodegroup}
    hooks: {adjust: adjust, operations: [UpdateNodegroupVersion]}
    cloudFormation:
      differences:
        - {in: [spec.launchTemplate.id, spec.launchTemplate.name], because: UpdateNodegroupVersion takes only other versions of the same template.}

  Addon:
    description: An add-on of an EKS cluster.
    notes:
      - An add-on that is degraded, or whose creation or update failed, still takes edits. After a conflict, set `resolveConflicts`.
      - An `addonVersion` that needs a later cluster waits for it. In an [upgrade](../upgrades.md) the add-on may go through versions in between.
      - Deleting the object uninstalls the software.
    identity: *childIdentity
    create: {operation: CreateAddon, hook: create_in_turn, needs: [cluster, offers]}
    read: {operation: DescribeAddon}
    reads:
      <<: *ownCluster
      offers: {operation: DescribeAddonVersions, input: {addonName: id.name}}
      associations:
        operation: DescribePodIdentityAssociation
        each: observed.podIdentityAssociations
        input: {associationID: {from: item, via: lastSegment}}
    list: {operation: ListAddons}
    spec:
      <<: *child
      name: {create: addonName}
      addonVersion: {lateInit: true}
      configurationValues: {compare: document, default: "{}"}
      podIdentityAssociations: {read: associations, default: [], key: [serviceAccount]}
      podIdentityAssociations.roleARN: {ref: *role}
      resolveConflicts: {writeOnly: true}
      serviceAccountRoleARN: {ref: *role}
    status: {createdAt, health, marketplaceInformation, modifiedAt, owner, publisher, status}
    columns:
      - *cluster
      - {name: ADDONVERSION, path: spec.addonVersion}
      - {name: RESOLVECONFLICTS, path: spec.resolveConflicts}
      - {<<: *status, wide: true}
      - {name: SERVICEACCOUNTROLEARN, path: spec.serviceAccountRoleARN, wide: true}
    tags: *tags
    state: {<<: *state, impaired: [CREATE_FAILED, DEGRADED, UPDATE_FAILED], failed: [DELETE_FAILED]}
    follow: *follow
    update:
      - fields: [addonVersion, configurationValues, podIdentityAssociations, serviceAccountRoleARN, resolveConflicts]
        set: UpdateAddon
        carry: [serviceAccountRoleARN, resolveConflicts]
        omitToClear: [serviceAccountRoleARN]
        hook: update
        needs: [cluster, offers]
    delete: {operation: DeleteAddon}
    cloudFormation:
      differences:
        - {in: [spec.podIdentityAssociations], because: The add-on lists their ARNs and each is read by its own call.}

  FargateProfile:
    description: The pods of an EKS cluster that run on Fargate.
    identity: *childIdentity
    create: {operation: CreateFargateProfile}
    read: {operation: DescribeFargateProfile}
    list: {operation: ListFargateProfiles}
    spec:
      <<: *child
      name: {create: fargateProfileName}
      podExecutionRoleARN: {fixed: true, ref: *role}
      selectors: {fixed: true, compare: exact}
      subnets: {fixed: true, ref: *subnet}
    status: {createdAt, health, status}
    columns: [*cluster, *status, {name: PODEXECUTIONROLEARN, path: spec.podExecutionRoleARN, wide: true}]
    tags: *tags
    state: *state
    delete: {operation: DeleteFargateProfile}

  AccessEntry:
    description: What an IAM principal may do in an EKS cluster.
    notes:
      - An entry that EKS made itself, for the cluster's creator or a node role, has to be adopted.
    identity: [{name: clusterName}, {name: principalARN}]
    create: {operation: CreateAccessEntry}
    read: {operation: DescribeAccessEntry}
    reads:
      policies: {operation: ListAssociatedAccessPolicies, items: associatedAccessPolicies}
    list: {operation: ListAccessEntries, emptyOn: ["InvalidRequestException: authentication mode must be"]}
    awsManaged: [{principalARN: "*:role/aws-service-role/*"}]
    spec:
      clusterName: {ref: Cluster}
      principalARN:
      accessPolicies:
        type: list of AssociateAccessPolicyRequest
        description: The access policies that are associated. While this is set, any other is disassociated.
        omit: [clusterName, principalARN]
        read: policies
        key: [policyARN]
        compare: exact
      kubernetesGroups: {default: []}
      type: {fixed: true, default: STANDARD, lateInit: true}
      username: {lateInit: true}
    status: {createdAt, modifiedAt}
    columns:
      - *cluster
      - {name: TYPE, path: spec.type}
      - {name: USERNAME, path: spec.username}
      - {name: PRINCIPALARN, path: spec.principalARN, wide: true}
    tags: *tags
    update:
      - {fields: [accessPolicies], add: AssociateAccessPolicy, remove: DisassociateAccessPolicy}
      - fields: &names [kubernetesGroups, username]
        set: UpdateAccessEntry
        carry: *names
        omitToClear: [username]
        hook: leave_defaults
    delete: {operation: DeleteAccessEntry}

  PodIdentityAssociation:
    description: The IAM role of a service account in an EKS cluster.
    identity: [{name: clusterName}, {name: associationID}]
    create: {operation: CreatePodIdentityAssociation, unique: true}
    read: {operation: DescribePodIdentityAssociation}
    arn: associationARN
    list: {operation: ListPodIdentityAssociations}
    find:
      - operation: ListPodIdentityAssociations
        input: {namespace: spec.namespace, serviceAccount: spec.serviceAccount}
        match: [{path: namespace, is: spec.namespace}, {path: serviceAccount, is: spec.serviceAccount}]
    awsManaged: [{ownerARN: "arn:*"}]
    spec:
      <<: *child
      namespace: {fixed: true}
      serviceAccount: {fixed: true}
      roleARN: {ref: *role}
      targetRoleARN: {default: "", ref: *role}
      disableSessionTags: {default: false}
      policy: {compare: policy, default: ""}
    status: {associationARN, associationID, createdAt, externalID, modifiedAt, ownerARN}
    columns:
      - *cluster
      - {name: NAMESPACE, path: spec.namespace}
      - {name: SERVICEACCOUNT, path: spec.serviceAccount}
      - {name: ROLEARN, path: spec.roleARN, wide: true}
      - {name: ASSOCIATIONID, path: status.associationID, wide: true}
    tags: *tags
    update:
      - fields: [roleARN, targetRoleARN, disableSessionTags, policy]
        set: UpdatePodIdentityAssociation
        carry: [roleARN, disableSessionTags]
    delete: {operation: DeletePodIdentityAssociation}
    cloudFormation:
      differences:
        - {in: [iam:GetWorkloadIdentity*, iam:PassWorkloadIdentityTemplate], because: The kind has no field for a workload identity template.}

  IdentityProviderConfig:
    description: An OpenID Connect provider that authenticates the users of an EKS cluster.
    identity: [{name: clusterName}, {name: identityProviderConfigName, field: oidc.identityProviderConfigName}]
    create: {operation: AssociateIdentityProviderConfig, hook: create_in_turn, needs: [cluster]}
    read:
      operation: DescribeIdentityProviderConfig
      input: &provider {identityProviderConfig.type: {value: oidc}, identityProviderConfig.name: id}
      items: identityProviderConfig.oidc
    reads: *ownCluster
    list: {operation: ListIdentityProviderConfigs, key: name}
    spec:
      clusterName: {ref: Cluster, locked: true}
      oidc: {<<: *locked, read: ""}
    status: {status}
    columns: [*cluster, *status]
    tags: *tags
    state: {path: status, ready: [ACTIVE], deleting: [DELETING]}
    delete: {operation: DisassociateIdentityProviderConfig, input: *provider}

  Capability:
    description: A managed capability of an EKS cluster, such as Argo CD.
    identity: *childIdentity
    create: {operation: CreateCapability}
    read: {operation: DescribeCapability}
    list: {operation: ListCapabilities}
    spec:
      clusterName: {ref: Cluster, locked: true}
      name: {create: capabilityName, locked: true}
      type: *locked
      roleARN: {ref: *role}
      deletePropagationPolicy:
      configuration: {omit: [ack, argoCD.endpointPrefix]}
      configuration.argoCD.awsIDC: {fixed: true}
      configuration.argoCD.namespace: {fixed: true}
      configuration.argoCD.networkAccess: {default: {vpceIDs: []}}
      configuration.argoCD.rbacRoleMappings: {default: [], key: [role]}
    status: {createdAt, health, modifiedAt, status, version}
    columns: [*cluster, {name: TYPE, path: spec.type}, *status]
    tags: *tags
    state: *state
    follow: *follow
    update:
      - {fields: [roleARN, deletePropagationPolicy, configuration.argoCD.networkAccess], set: UpdateCapability}
      - {fields: [configuration.argoCD.rbacRoleMappings], hook: map_roles}
    delete: {operation: DeleteCapability}
