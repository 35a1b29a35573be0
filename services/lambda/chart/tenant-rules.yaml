# What tenants may write, where the chart's guard rails are on. docs/tenants.md describes this file.
kinds:
  Function:
    fields:
      name: &name {prefixed: true}
      role: {own: true, in: allowedRoles}
      # Lambda fetches a package with the controller's rights.
      code.s3Bucket: *name
  LayerVersion:
    fields: {layerName: *name, content.s3Bucket: *name}
  Alias: &part
    fields: {functionName: *name}
  EventSourceMapping: *part
  FunctionURLConfig: *part
  Version: *part
