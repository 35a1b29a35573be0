# What tenants may write, where the chart's guard rails are on. docs/tenants.md describes this file.
# An ID may be of anybody's file system, so a tenant names its own by reference.
kinds:
  AccessPoint: &child
    fields: {fileSystemID: {}}
  MountTarget: *child
  FileSystem:
    fields:
      replicationConfiguration[].fileSystemID: {}
      replicationConfiguration[].roleARN: {own: true, in: allowedRoles}
