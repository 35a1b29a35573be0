# yaml-language-server: $schema=../../generator/hints.schema.json
format: 2
service: cloudwatchlogs
model: logs
sdk: "1.174.0"
# A subscription filter delivers under a role, and CloudWatch Logs looks up a key as the caller.
permissions: [iam:PassRole, kms:DescribeKey]

kinds:
  LogGroup:
    description: A CloudWatch Logs log group.
    notes:
      - 'A delete waits while the group has stored bytes, or a stream that has ever had an event, until `services.k8s.aws/delete-data: "true"` is set. The controller cannot read the events.'
      - Deletion protection is never lifted. The delete waits until somebody turns it off in AWS.
      - A `retentionDays` of 0 keeps events for ever, and so does removing the field. A shorter retention destroys the older events, which `plan` marks as data loss.
      - Tack removes only the subscription filters that it added, since log shippers add their own.
      - A new `kmsKeyID` encrypts only later events. The earlier ones still need the old key.
      - Changes of the key, deletion protection and subscription filters are tested on Tack's own extensions of moto.
    identity: [{name: name}]
    arn: logGroupARN
    create: {operation: CreateLogGroup}
    read: {operation: DescribeLogGroups, input: {logGroupNamePrefix: id}, items: logGroups}
    reads:
      tags: {operation: ListTagsForResource, input: {resourceARN: observed.logGroupARN}, items: tags}
      subscriptionFilters: {operation: DescribeSubscriptionFilters, whenUsed: true}
      # `storedBytes` may not count the newest events yet.
      latestStreams:
        operation: DescribeLogStreams
        input: {orderBy: {value: LastEventTime}, descending: true}
        items: .
    list: {operation: DescribeLogGroups, items: logGroups}
    delete:
      operation: DeleteLogGroup
      input: {logGroupName: id}
      data:
        log events: [storedBytes, latestStreams.logStreams.firstEventTimestamp, latestStreams.logStreams.lastIngestionTime]
      needs: [latestStreams]
      hook: respect_protection
    tags:
      add: {operation: TagResource, input: {resourceARN: observed.logGroupARN}}
      remove: {operation: UntagResource, input: {resourceARN: observed.logGroupARN}}
    spec:
      name: {create: logGroupName, read: logGroupName}
      kmsKeyID: {ref: {to: kms/Key, value: arn}}
      retentionDays: {read: retentionInDays, default: 0, description: For how many days events are kept. With 0 they never expire.}
      subscriptionFilters:
        type: list of PutSubscriptionFilterRequest
        description: The filters that send the group's events elsewhere.
        omit: [logGroupName, applyOnTransformedLogs, emitSystemFields, fieldSelectionCriteria, otlpDestination]
        key: [filterName]
        compare: exact
        shared: true
        normalise: with_defaults
      subscriptionFilters.filterPattern: {compare: verbatim}
    status: {dataProtectionStatus: {}, creationTime: {}, metricFilterCount: {}, retentionInDays: {}, storedBytes: {volatile: true}}
    update:
      - {fields: [kmsKeyID], set: AssociateKmsKey, clear: DisassociateKmsKey}
      - {fields: [retentionDays], hook: set_retention}
      - fields: [subscriptionFilters]
        add: PutSubscriptionFilter
        # The call resets what it leaves out, and the spec has no place for the last three.
        replace:
          operation: PutSubscriptionFilter
          input:
            filterName: item.filterName
            filterPattern: item.filterPattern
            destinationARN: item.destinationARN
            distribution: item.distribution
            roleARN: item.roleARN
            applyOnTransformedLogs: current.applyOnTransformedLogs
            emitSystemFields: current.emitSystemFields
            fieldSelectionCriteria: current.fieldSelectionCriteria
        remove: DeleteSubscriptionFilter
        makeRoomOn: [LimitExceededException]
    hooks: {operations: [PutRetentionPolicy, DeleteRetentionPolicy]}
    errors:
      notFound: [ResourceNotFoundException]
      missing: [ResourceNotFoundException]
      busy: [OperationAbortedException]
      terminal: [InvalidParameterException]
      # A new role or permission takes a while to work.
      retry: ["InvalidParameterException: Could not deliver test message", "InvalidParameterException: Could not execute the lambda"]
    cloudFormation:
      differences:
        - in: ["firehose:TagDeliveryStream", "s3:REST.PUT.OBJECT"]
          because: They serve the audit findings of a data protection policy, which this kind does not set.
