# What tenants may write, where the chart's guard rails are on. docs/tenants.md describes this file.
settings: [allowedPolicies, permissionsBoundary]
kinds:
  Role: &principal
    fields:
      name: &name {prefixed: true}
      # Others' policies may trust or grant by path.
      path: &path {oneOf: [/, "/%PREFIX%*/"]}
      permissionsBoundary: {in: permissionsBoundary, required: true}
      permissionsBoundaryRef: {}
      # The boundary limits a tenant's own policies as it does inline ones.
      policies[]: {own: true, in: allowedPolicies}
  User: *principal
  # A group has no boundary, so it holds only what the platform has written.
  Group:
    fields:
      name: *name
      path: *path
      policies[]: {in: allowedPolicies}
      policyRefs: {}
      inlinePolicies: {}
  Policy:
    fields:
      name: *name
      path: *path
    # IAM ignores case, and a name is taken whatever its path. Only a pattern for many names is told by its path.
    checks:
      - message: spec.name must not be that of the boundary or of an allowed policy, which are the platform's to write
        expression: >-
          [variables.spec, variables.oldSpec].all(spec, !('name' in spec) ||
          (variables.permissionsBoundary + variables.allowedPolicies)
          .filter(arn, arn.contains(':policy/') && !arn.contains(':aws:policy/'))
          .map(arn, arn.substring(arn.indexOf(':policy/') + 7))
          .map(place, place.contains('*') ? place : '*' + place.substring(place.lastIndexOf('/')))
          .map(place, place.replace('$(aws.accountID)', '*').replace('$(aws.partition)', '*').replace('$(aws.region)', '*'))
          .all(place, !((spec.?path.orValue('') == '' ? '/' : spec.path) + spec.name)
          .matches('(?i)^\\Q' + place.replace('*', '\\E.*\\Q') + '\\E$')))
      - message: spec.name and spec.path must hold no variable
        expression: "!(variables.spec.?path.orValue('') + variables.spec.?name.orValue('')).contains('$')"
  InstanceProfile:
    fields: {name: *name, path: *path}
  # Both are one of a kind in an account, and neither takes a boundary.
  OpenIDConnectProvider: {closed: true}
  ServiceLinkedRole: {closed: true}
