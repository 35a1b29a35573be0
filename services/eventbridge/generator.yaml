# yaml-language-server: $schema=../../generator/hints.schema.json
format: 2
service: eventbridge
model: events
sdk: "1.127.0"
# EventBridge reads an endpoint's health check on the caller's behalf.
permissions: ["iam:PassRole", "route53:GetHealthCheck"]

rename: {awsvpcConfiguration: awsVPCConfiguration, PlacementConstraint.type: type_, PlacementStrategy.type: type_}

errors:
  notFound: [ResourceNotFoundException]
  busy: [ConcurrentModificationException, "ValidationException: can't be deleted since it has"]
  # A role that was just created takes a while to be known to EventBridge.
  retry: ["ValidationException: cannot be assumed"]
  terminal: [ValidationException, InvalidEventPatternException, ManagedRuleException]

shared:
  arn: &arn {name: ARN, path: status.ackResourceMetadata.arn, wide: true}

kinds:
  Archive:
    description: An archive of the events on a bus, from which they can be replayed.
    notes:
      - An archive that holds events is not deleted until `services.k8s.aws/delete-data` is `"true"`. AWS can take a day to count new events, so without it even an empty one waits for a day after the object's deletion. Events that arrive during that day may go uncounted.
      - Lowering `retentionDays` discards older events, which `plan` warns of. Removing it keeps events for ever.
      - Archives have no tags, so after the cluster is lost one has to be adopted again.
      - An edit keeps a KMS key that was set by other means. The controller then needs to be allowed to use that key.
      - In tests, clearing a field and keeping the key rest on our own extensions of moto.
    identity: [{name: name}]
    arn: archiveARN
    create: {operation: CreateArchive}
    read: {operation: DescribeArchive, input: {archiveName: id}, items: "."}
    list: {operation: ListArchives, items: archives, key: archiveName}
    delete: {operation: DeleteArchive, input: {archiveName: id}, data: {events: [eventCount, sizeBytes]}, hook: wait_for_count}
    spec:
      name: {create: archiveName, read: archiveName, locked: true}
      eventSourceARN: {fixed: true, locked: true, ref: {to: EventBus, value: arn}}
      description: {default: ""}
      eventPattern: {compare: document, default: ""}
      retentionDays: {default: 0}
    status: {state: {}, stateReason: {}, creationTime: {}}
    update:
      - fields: [description, eventPattern, retentionDays]
        # Without a key in the call, the archive would go back to one that AWS owns.
        set: {operation: UpdateArchive, input: {archiveName: id, kmsKeyIdentifier: observed.kmsKeyIdentifier}}
        carry: [description, eventPattern, retentionDays]
        hook: warn_of_expiry
    state:
      path: state
      ready: [DISABLED, ENABLED]
      impaired: [UPDATE_FAILED]
      failed: [CREATE_FAILED]
      reason: [stateReason]
    columns: [*arn, {name: STATE, path: status.state}]
    cloudFormation:
      type: "AWS::Events::Archive"
      differences:
        - {in: ["kms:*"], because: The kind has no field for a key.}

  Endpoint:
    description: A global endpoint, which sends events to a bus in a second region while a health check fails.
    notes:
      - Replication is on unless `replicationConfig.state` is `DISABLED`, and then needs `roleARN`. A role can be changed, but not removed.
      - Endpoints have no tags, so after the cluster is lost one has to be adopted again.
      - moto has no endpoints, so this kind's tests rest wholly on our own extension of it.
    identity: [{name: name}]
    arn: arn
    create: {operation: CreateEndpoint}
    read: {operation: DescribeEndpoint, input: {name: id}, items: "."}
    list: {operation: ListEndpoints, items: endpoints, key: name}
    delete: {operation: DeleteEndpoint, input: {name: id}}
    spec:
      name: {locked: true}
      description: {default: ""}
      routingConfig: {}
      replicationConfig: {default: {state: ENABLED}}
      eventBuses: {}
      roleARN: {ref: {to: iam/Role, value: arn}}
    status: {state: {}, stateReason: {}}
    update:
      - fields: [description, routingConfig, replicationConfig, eventBuses, roleARN]
        set: {operation: UpdateEndpoint, input: {name: id}}
        carry: [description, routingConfig, replicationConfig, eventBuses, roleARN]
    state:
      path: state
      ready: [ACTIVE]
      impaired: [UPDATE_FAILED]
      failed: [CREATE_FAILED, DELETE_FAILED]
      deleting: [DELETING]
      reason: [stateReason]
    columns: [*arn, {name: STATE, path: status.state}]
    cloudFormation:
      type: "AWS::Events::Endpoint"

  EventBus:
    description: An event bus.
    notes:
      - A bus that has rules is not deleted, and the condition names them. Each archive of the bus has one.
      - The bus `default` can be adopted, to manage its tags. It stays when its object is deleted.
    identity: [{name: name}]
    arn: arn
    create: {operation: CreateEventBus}
    read: {operation: DescribeEventBus, input: {name: id}, items: "."}
    reads:
      tags: {operation: ListTagsForResource, input: {resourceARN: observed.arn}, items: tags}
      rules: {operation: ListRules, input: {eventBusName: id}}
    list: {operation: ListEventBuses, items: eventBuses, key: name}
    awsManaged: [{name: default}, {managedBy: "*"}]
    delete: {operation: DeleteEventBus, input: {name: id}, hook: spare_what_is_in_use, needs: [rules]}
    tags:
      add: {operation: TagResource, input: {resourceARN: observed.arn}}
      remove: {operation: UntagResource, input: {resourceARN: observed.arn}}
    spec:
      name: {locked: true}
      eventSourceName: {writeOnly: true, fixed: true}
    shortNames: [eb, bus]
    columns: [*arn]
    cloudFormation:
      type: "AWS::Events::EventBus"
      differences:
        - {in: ["kms:*"], because: The kind has no field for a key.}
        - {in: ["spec.eventSourceName"], because: UpdateEventBus has no such member.}

  Rule:
    description: A rule, which sends the events that match a pattern, or those of a schedule, to its targets.
    notes:
      - Without `eventBusName`, the rule is on the bus `default`. The field takes a name or an ARN.
      - While `targets` is unset, the targets that others add stay. To set it and keep theirs, name it in `services.k8s.aws/shared-fields`.
      - A target is known by its `id`, and is replaced whole. A rule has room for five, so at that limit old ones go before new ones come.
      - Deleting a rule removes all its targets first, also those of others, as AWS requires.
      - AWS gives a rule no ID or creation time, so one that is deleted and made again without tags, between two reads, passes for the same.
      - A rule that has the name already is left alone. PutRule cannot be made conditional, so one that appears between that read and the create is overwritten. It is then reported, and neither managed nor deleted.
    identity: [{name: eventBusName}, {name: name}]
    arn: arn
    create: {operation: PutRule, returnsExisting: true}
    read: {operation: DescribeRule, input: {eventBusName: id.eventBusName, name: id}, items: "."}
    reads:
      tags: {operation: ListTagsForResource, input: {resourceARN: observed.arn}, items: tags}
      targets: {operation: ListTargetsByRule, input: {rule: id}}
    list: {operation: ListRules, input: {eventBusName: id.eventBusName}, items: rules, key: name}
    awsManaged: [{managedBy: "*"}]
    delete: {operation: DeleteRule, input: {eventBusName: id.eventBusName, name: id}, drain: [targets]}
    tags:
      add: {operation: TagResource, input: {resourceARN: observed.arn}}
      remove: {operation: UntagResource, input: {resourceARN: observed.arn}}
    spec:
      name: {locked: true}
      scheduleExpression: {}
      eventPattern: {compare: document}
      state: {default: ENABLED}
      description: {}
      roleARN: {ref: {to: iam/Role, value: arn}}
      eventBusName: {default: default, normalise: bus_name, ref: {to: EventBus, value: spec.name}, locked: true}
      targets: {key: [id], compare: exact, normalise: whole_targets}
      targets.ecsParameters.placementStrategy: {compare: ordered}
      targets.httpParameters.pathParameterValues: {compare: ordered}
      targets.redshiftDataParameters.sqls: {compare: ordered}
    update:
      - fields: [scheduleExpression, eventPattern, state, description, roleARN]
        set: {operation: PutRule, input: {eventBusName: id.eventBusName, name: id}}
        carry: [scheduleExpression, eventPattern, state, description, roleARN]
        omitToClear: [scheduleExpression, eventPattern, description, roleARN]
      # One target to a call stays within the limit of ten, and no call succeeds in part.
      - fields: [targets]
        add: {operation: PutTargets, input: {rule: id, targets: item}}
        remove: {operation: RemoveTargets, input: {rule: id, ids: item.id}}
        makeRoomOn: [LimitExceededException]
    shortNames: [er]
    columns: [*arn]
    cloudFormation: {type: "AWS::Events::Rule"}
