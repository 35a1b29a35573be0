# What tenants may write, where the chart's guard rails are on. docs/tenants.md describes this file.
kinds:
  Instance:
    free: [disableAPITermination]
    fields:
      iamInstanceProfile.arn: &profile {own: true, in: allowedRoles}
      iamInstanceProfile.name: *profile
      # Somebody else's template may hold a profile.
      launchTemplate.launchTemplateID: {}
      launchTemplate.launchTemplateName: &name {prefixed: true}
  LaunchTemplate:
    fields:
      name: *name
      data.iamInstanceProfile.arn: *profile
      data.iamInstanceProfile.name: *profile
  ManagedPrefixList: &named
    fields: {name: *name}
  SecurityGroup: *named
