# yaml-language-server: $schema=../../generator/hints.schema.json
format: 2
service: route53
sdk: "1.132.0"
global: true
# Route 53 looks up a private zone's VPCs, and what a health check watches, as the caller.
permissions: [ec2:DescribeVpcs, cloudwatch:DescribeAlarms, route53-recovery-control-config:DescribeRoutingControl]

errors:
  terminal: [InvalidInput]

kinds:
  HealthCheck:
    description: A Route 53 health check.
    notes:
      - Route 53 cannot change `type`, `requestInterval`, `measureLatency` or `routingControlARN`, nor take away an `ipAddress`. Such an edit is refused.
      - A health check has no name. Each create first lists those of the account, to look for its own caller reference or owner tag.
      - Repeated creates, versions, resets and checks of alarms are tested on Tack's own extensions of moto.
    identity: [{name: id, created: healthCheck.id}]
    create: {operation: CreateHealthCheck, token: callerReference}
    read: {operation: GetHealthCheck, input: {healthCheckID: id}, items: healthCheck}
    reads:
      tags:
        operation: ListTagsForResource
        input: &check {resourceType: {value: healthcheck}, resourceID: id}
        items: resourceTagSet.tags
    list: {operation: ListHealthChecks, items: healthChecks, key: id}
    awsManaged: [{linkedService.servicePrincipal: "*"}]
    delete: {operation: DeleteHealthCheck, input: {healthCheckID: id}}
    tags:
      add: {operation: ChangeTagsForResource, input: *check}
      remove: {operation: ChangeTagsForResource, input: *check}
    spec:
      healthCheckConfig: {}
      healthCheckConfig.type: {fixed: true}
      healthCheckConfig.requestInterval: {fixed: true, default: 30}
      healthCheckConfig.measureLatency: {fixed: true, default: false}
      healthCheckConfig.routingControlARN: {fixed: true}
      healthCheckConfig.disabled: {default: false}
      healthCheckConfig.inverted: {default: false}
      healthCheckConfig.failureThreshold: {default: 3}
      healthCheckConfig.port: {lateInit: true}
      healthCheckConfig.enableSNI: {lateInit: true}
      healthCheckConfig.insufficientDataHealthStatus: {lateInit: true}
      healthCheckConfig.fullyQualifiedDomainName: {compare: ignoreCase}
      healthCheckConfig.ipAddress: {normalise: shorten_address}
    status: {id: {}, callerReference: {}, cloudWatchAlarmConfiguration: {}, healthCheckVersion: {}, linkedService: {}}
    update:
      - fields: [healthCheckConfig]
        set: {operation: UpdateHealthCheck, input: {healthCheckID: id, healthCheckVersion: observed.healthCheckVersion}}
        omitToClear:
          - healthCheckConfig.childHealthChecks
          - healthCheckConfig.fullyQualifiedDomainName
          - healthCheckConfig.regions
          - healthCheckConfig.resourcePath
        hook: reset_removed
    hooks: {identify: identify, operations: [ListHealthChecks, ListTagsForResources]}
    errors:
      notFound: [NoSuchHealthCheck]
      busy: [HealthCheckInUse, HealthCheckVersionMismatch]
    cloudFormation:
      differences:
        - {in: [spec.healthCheckConfig.routingControlARN], because: UpdateHealthCheck has no member for it.}

  HostedZone:
    description: A public or private Route 53 hosted zone.
    notes:
      - Zones may share a name, so an object makes its own unless `adoption-fields` gives an `id`. That may have the prefix `/hostedzone/` or lack it.
      - A zone is never emptied. Its delete waits, and names the record sets in the way.
      - A zone with a VPC is private. `vpcs` lists all its VPCs, so any other is disassociated, after the new ones are associated. `vpc` names one, and leaves those of others alone. Annotations and plans call both `spec.vpcs`.
      - Repeated creates, the limit of ten tags in a call, and the refusals of associations are tested on Tack's own extensions of moto.
    identity: [{name: id, created: hostedZone.id}]
    create: {operation: CreateHostedZone, token: callerReference}
    read: {operation: GetHostedZone, input: {id: id}, items: .}
    reads:
      tags:
        operation: ListTagsForResource
        input: &zone {resourceType: {value: hostedzone}, resourceID: {from: id, via: lastSegment}}
        items: resourceTagSet.tags
      recordSets: {operation: ListResourceRecordSets, input: {hostedZoneID: id, maxItems: 12}, items: resourceRecordSets}
    list: {operation: ListHostedZones, items: hostedZones, key: id}
    awsManaged: [{hostedZone.linkedService.servicePrincipal: "*"}]
    delete: {operation: DeleteHostedZone, input: {id: id}, hook: wait_until_empty, needs: [recordSets]}
    tags:
      add: {operation: ChangeTagsForResource, input: *zone}
      remove: {operation: ChangeTagsForResource, input: *zone}
    spec:
      name: {fixed: true, read: hostedZone.name, normalise: spell_name}
      vpc: {option: true, notAtCreate: true, type: VPC, description: One VPC of a private zone. Those that others associate stay.}
      vpcs:
        type: list of VPC
        description: All the VPCs of a private zone.
        create: vpc
        read: vpcs
        key: [vpcID]
        neverCleared: true
      hostedZoneConfig: {read: hostedZone.config}
      hostedZoneConfig.comment: {default: ""}
      hostedZoneConfig.privateZone: {fixed: true}
      delegationSetID: {fixed: true, read: delegationSet.id, normalise: bare_id}
    status:
      id: hostedZone.id
      callerReference: hostedZone.callerReference
      config: hostedZone.config
      delegationSet: {}
      linkedService: hostedZone.linkedService
      resourceRecordSetCount: {read: hostedZone.resourceRecordSetCount, volatile: true}
    update:
      - {fields: [hostedZoneConfig.comment], set: UpdateHostedZoneComment}
      - fields: [vpcs]
        add: {operation: AssociateVPCWithHostedZone, input: &vpc {hostedZoneID: id, vpc: item}}
        remove: {operation: DisassociateVPCFromHostedZone, input: *vpc}
    hooks: {identify: identify, qualify: with_prefix, adjust: gather_vpcs, operations: [ListHostedZones, ListTagsForResources]}
    errors:
      notFound: [NoSuchHostedZone]
      missing: [VPCAssociationNotFound]
      busy: [HostedZoneNotEmpty]
      terminal:
        - ConflictingDomainExists
        - DelegationSetNotReusable
        - InvalidDomainName
        - InvalidVPCId
        - LastVPCAssociation
        - NoSuchDelegationSet
        - PublicZoneVPCAssociation

  RecordSet:
    description: The DNS records of one name and type in a Route 53 hosted zone.
    notes:
      - A `name` that ends in a dot is whole. Any other lies below the zone, and none means the zone's own. Case does not count, and `*` is `\052`. A name outside ASCII must be written in Punycode.
      - The zone, `name`, `recordType` and `setIdentifier` identify the record set. They are the keys of `adoption-fields`, with the zone as `hostedZoneID`. ACK's `id` is not needed.
      - A record set has no tags. One that exists already is left alone unless it is adopted. After a create that was not answered, it counts as the object's only if it holds what was sent.
      - An edit deletes exactly what was read and creates the new record set, in one atomic change. So there is no gap, and a routing policy can give way to another.
      - "`resourceRecords` is one value: adoption replaces it whole. Names within values, and alias targets, are equal in any case and with or without the last dot."
      - The object is Ready once its change has reached all of Route 53's servers. `status.id` and `status.submittedAt` show only until then.
      - Route 53 keeps a zone's own NS and SOA records, so deleting an object that adopted one leaves it, with a Warning.
      - Changes, their refusals and delays, the spelling of names, and paging are tested on Tack's own extensions of moto.
    identity: [{name: hostedZoneID}, {name: name}, {name: recordType}, {name: setIdentifier}]
    create:
      operation: ChangeResourceRecordSets
      input: {changeBatch.changes.action: {value: CREATE}}
      hook: create
    # The listing starts at the record set if it exists. At most 100 share a name and a type.
    read:
      operation: ListResourceRecordSets
      input:
        startRecordName: id.name
        startRecordType: id.recordType
        startRecordIdentifier: id.setIdentifier
        maxItems: 100
      items: resourceRecordSets
      match: [{path: name, is: id.name}, {path: type, is: id.recordType}]
    list: {operation: ListResourceRecordSets, items: resourceRecordSets}
    awsManaged: [{isTheZones: true}, {trafficPolicyInstanceID: "*"}]
    delete:
      operation: ChangeResourceRecordSets
      input: {changeBatch.changes.resourceRecordSet.name: observed.name}
      hook: delete
    spec:
      hostedZoneID: {ref: HostedZone, normalise: with_prefix}
      name:
        description: The name, which is whole if it ends in a dot, and otherwise lies below the zone's. The default is the zone's own.
        create: changeBatch.changes.resourceRecordSet.name
        required: false
        default: ""
        normalise: spell_name
      recordType: {create: changeBatch.changes.resourceRecordSet.type, read: type, locked: true}
      setIdentifier: {create: changeBatch.changes.resourceRecordSet.setIdentifier, default: ""}
      ttl: {create: changeBatch.changes.resourceRecordSet.ttl}
      resourceRecords: {create: changeBatch.changes.resourceRecordSet.resourceRecords, compare: indivisible}
      aliasTarget: {create: changeBatch.changes.resourceRecordSet.aliasTarget, normalise: spell_target}
      healthCheckID: {create: changeBatch.changes.resourceRecordSet.healthCheckID, ref: HealthCheck}
      cidrRoutingConfig: {create: changeBatch.changes.resourceRecordSet.cidrRoutingConfig}
      failover: {create: changeBatch.changes.resourceRecordSet.failover}
      geoLocation: {create: changeBatch.changes.resourceRecordSet.geoLocation, compare: exact}
      multiValueAnswer: {create: changeBatch.changes.resourceRecordSet.multiValueAnswer, default: false, omitDefault: true}
      region: {create: changeBatch.changes.resourceRecordSet.region}
      weight: {create: changeBatch.changes.resourceRecordSet.weight}
    status:
      id: {read: changeInfo.id, description: The ID of the change that is under way.}
      status: {read: changeInfo.status, description: "`PENDING` until the last change has reached all of Route 53's servers, and then `INSYNC`."}
      submittedAt: {read: changeInfo.submittedAt, description: When the change that is under way was submitted.}
    columns: [{name: STATUS, path: status.status}]
    update:
      - fields: &content
          [ttl, resourceRecords, aliasTarget, healthCheckID, cidrRoutingConfig, failover, geoLocation, multiValueAnswer, region, weight]
        omitToClear: *content
        hook: replace
    follow: {id: changeInfo.id, operation: GetChange, input: {id: item}, status: changeInfo.status, done: [INSYNC], failed: []}
    hooks:
      qualify: within_zone
      observe: observe
      provides: {changeInfo: ChangeInfo, isTheZones: boolean}
      adjust: match_values
      operations: [GetHostedZone]
    errors:
      notFound: [NoSuchHostedZone, NoSuchChange, "InvalidChangeBatch: but it was not found"]
      # Somebody has changed the record set since it was read.
      busy: ["InvalidChangeBatch: do not match the current values", "InvalidChangeBatch: but it was not found"]
      terminal: [InvalidChangeBatch, NoSuchHealthCheck]
    cloudFormation:
      differences:
        - in: [spec.name, spec.recordType, spec.setIdentifier]
          because: They name the record set, so an edit would mean another one. ACK refuses it too.
