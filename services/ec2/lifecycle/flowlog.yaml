read:
  log: {call: describe_flow_logs, with: {FlowLogIds: [$status.flowLogID]}, take: "FlowLogs[0]"}
tags: log.Tags

created:
  log:
    ResourceId: $spec.resourceID
    TrafficType: REJECT
    LogDestinationType: s3
    LogDestination: arn:aws:s3:::flow-logs
    DestinationOptions: {FileFormat: parquet}

drift:
  - {call: delete_tags, with: {Resources: [$status.flowLogID], Tags: [{Key: team}]}}

fixed:
  - {trafficType: ALL}

edits:
  - spec: {tags: [{key: team, value: payments}, {key: reviewed}]}
  - spec: {tags: null}

adopt: {flowLogID: $status.flowLogID, resourceID: $spec.resourceID, resourceType: VPC}
