read:
  set:
    call: describe_db_parameters
    with: {DBParameterGroupName: postgres-tuning, Source: user}
    take: "Parameters[].join(' ', [ParameterName, ParameterValue, ApplyMethod])"
  tags: {call: list_tags_for_resource, with: {ResourceName: $status.ackResourceMetadata.arn}, take: TagList}
tags: tags

created:
  set: [work_mem 8192 immediate, max_connections 200 pending-reboot]

drift:
  - call: modify_db_parameter_group
    with:
      DBParameterGroupName: postgres-tuning
      Parameters: [{ParameterName: jit, ParameterValue: "0", ApplyMethod: immediate}]

fixed:
  - {family: postgres17}
  - {description: Other}

edits:
  - spec: {parameterOverrides: {work_mem: "16384", max_connections: null, log_statement: ddl}}
    shows: {set: [work_mem 16384 immediate, log_statement ddl immediate]}
  - spec: {parameterOverrides: null}
    shows: {set: []}
  - spec: {tags: [{key: team, value: payments}, {key: reviewed, value: ""}]}
  - spec: {tags: null}

adopt: {name: postgres-tuning}
