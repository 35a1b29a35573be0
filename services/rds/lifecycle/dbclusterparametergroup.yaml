read:
  set:
    call: describe_db_cluster_parameters
    with: {DBClusterParameterGroupName: aurora-tuning, Source: user}
    take: "Parameters[].join(' ', [ParameterName, ParameterValue, ApplyMethod])"
  tags: {call: list_tags_for_resource, with: {ResourceName: $status.ackResourceMetadata.arn}, take: TagList}
tags: tags

created:
  set: [rds.force_ssl 1 immediate, rds.logical_replication 1 pending-reboot]

drift:
  - {call: reset_db_cluster_parameter_group, with: {DBClusterParameterGroupName: aurora-tuning, ResetAllParameters: true}}

fixed:
  - {family: aurora-postgresql17}

edits:
  - spec:
      parameterOverrides: {rds.logical_replication: null}
      parameters:
        - {parameterName: rds.force_ssl, parameterValue: "0"}
        - {parameterName: timezone, parameterValue: UTC, applyMethod: pending-reboot}
    shows: {set: [rds.force_ssl 1 immediate, timezone UTC pending-reboot]}
  - spec: {parameterOverrides: null, parameters: null}
    shows: {set: []}
  - spec: {tags: [{key: team, value: payments}, {key: reviewed, value: ""}]}
  - spec: {tags: null}

adopt: {name: aurora-tuning}
