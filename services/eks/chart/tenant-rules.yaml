# What tenants may write, where the chart's guard rails are on. docs/tenants.md describes this file.
kinds:
  AccessEntry:
    fields:
      clusterName: &cluster {in: allowedClusters}
      principalARN: &role {own: true, in: allowedRoles}
      # The other types are nodes, and a chosen name may be one that RBAC has given rights to.
      type: {oneOf: [STANDARD]}
      username: {}
      kubernetesGroups[]: {in: allowedKubernetesGroups}
      accessPolicies[].policyARN: {in: allowedAccessPolicies}
      accessPolicies[].accessScope.namespaces[]: &namespace {in: allowedClusterNamespaces}
    checks:
      - message: spec.accessPolicies[].accessScope.type must be namespace
        expression: variables.spec.?accessPolicies.orValue([]).all(it, it.?accessScope.?type.orValue('') == 'namespace')
  PodIdentityAssociation:
    fields: {clusterName: *cluster, namespace: *namespace}
  # Each of these gives its author a hold on the whole cluster.
  Cluster:
    closed: true
    free: [deletionProtection]
    fields:
      name: *cluster
      computeConfig.nodeRoleARN: *role
  Addon: &part
    closed: true
    fields: {clusterName: *cluster}
  Capability: *part
  IdentityProviderConfig: *part
  Nodegroup:
    closed: true
    fields: {clusterName: *cluster, name: &name {prefixed: true}}
  FargateProfile:
    closed: true
    fields:
      clusterName: *cluster
      name: *name
      selectors[].namespace: *namespace
