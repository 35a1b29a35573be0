# What tenants may write, where the chart's guard rails are on. docs/tenants.md describes this file.
kinds:
  Table:
    free: [deletionProtectionEnabled]
    fields:
      tableName: &name {prefixed: true}
  Backup:
    fields: {backupName: *name, tableName: *name}
  GlobalTable:
    fields: {globalTableName: *name}
