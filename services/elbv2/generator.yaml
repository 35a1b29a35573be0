# yaml-language-server: $schema=../../generator/hints.schema.json
format: 2
service: elbv2
sdk: "1.145.0"
# AWS looks at the network as the caller, and the first load balancer of an account makes the service's own role.
permissions:
  - cognito-idp:DescribeUserPoolClient
  - ec2:DescribeAccountAttributes
  - ec2:DescribeAddresses
  - ec2:DescribeCoipPools
  - ec2:DescribeInstances
  - ec2:DescribeInternetGateways
  - ec2:DescribeSecurityGroups
  - ec2:DescribeSubnets
  - ec2:DescribeVpcs
  - ec2:GetCoipPoolUsage
  - ec2:GetSecurityGroupsForVpc
  - ec2:ValidateSecurityGroupQuotasForInterface
  - iam:CreateServiceLinkedRole

errors:
  busy: [ResourceInUse, "OperationNotPermitted: deletion protection"]
  terminal:
    - InvalidConfigurationRequest
    - ALPNPolicyNotFound
    - DuplicateListener
    - DuplicateLoadBalancerName
    - DuplicateTargetGroupName
    - IncompatibleProtocols
    - InvalidLoadBalancerAction
    - InvalidScheme
    - SSLPolicyNotFound
    - UnsupportedProtocol
    - ValidationError

shared:
  subnet: &subnet {to: ec2/Subnet, value: status.subnetID}
  # AWS has no way to unset these, and what a new group holds depends on its protocol and its sort of target.
  varies: &varies {lateInit: true, neverCleared: true}

kinds:
  LoadBalancer:
    description: An Application, Network or Gateway Load Balancer.
    notes:
      - &attributes Each of `attributes` is unmanaged until it is listed. One that Tack moved off its default gets that back when it leaves the list; if Tack knows no default, the removal is refused.
      - While the attribute `deletion_protection.enabled` is true, a delete waits. Only the spec turns it off.
      - Give `subnets` or `subnetMappings`. Adoption writes both, so remove one before you change the other.
      - A delete takes the load balancer's listeners and rules along, whoever made them.
      - Repeated creates, provisioning, deletion protection, addresses and default attributes are tested on Tack's own extensions of moto.
    identity: [{name: name}]
    arn: loadBalancerARN
    uniqueID: loadBalancerARN
    create: {operation: CreateLoadBalancer, returnsExisting: true}
    read: {operation: DescribeLoadBalancers, items: loadBalancers, emptyOn: [ValidationError]}
    reads:
      tags: {operation: DescribeTags, input: &balancerTags {resourceARNs: observed.loadBalancerARN}, items: tagDescriptions.tags}
      allAttributes: {operation: DescribeLoadBalancerAttributes, input: &balancer {loadBalancerARN: observed.loadBalancerARN}, whenUsed: true}
    spec:
      name: {read: loadBalancerName, required: false}
      subnets: {read: availabilityZones.subnetID, ref: *subnet, yieldsTo: subnetMappings}
      subnetMappings: {omit: [sourceNATIPv6Prefix], key: [subnetID], compare: exact}
      subnetMappings.subnetID: {ref: *subnet}
      subnetMappings.ipv6Address: {compare: filled}
      subnetMappings.privateIPv4Address: {compare: filled}
      securityGroups: {ref: {to: ec2/SecurityGroup, value: status.id}, lateInit: true}
      scheme: {fixed: true, default: internet-facing, lateInit: true}
      type: {fixed: true, default: application, lateInit: true}
      ipAddressType: {default: ipv4, lateInit: true}
      customerOwnedIPv4Pool: {fixed: true}
      enablePrefixForIPv6SourceNAT: {default: "off", lateInit: true}
      attributes: &attributeRules
        type: list of LoadBalancerAttribute
        description: The attributes to manage. All others are left as they are.
        key: [key]
        default: []
        shared: true
        keep: unmet_attributes
      attributes.value: {compare: verbatim}
    status:
      dnsName: {}
      canonicalHostedZoneID: {}
      createdTime: {}
      vpcID: {}
      state: {}
      availabilityZones: {omit: [sourceNATIPv6Prefixes]}
      enforceSecurityGroupInboundRulesOnPrivateLinkTraffic: {}
    tags:
      add: {operation: AddTags, input: *balancerTags}
      remove: {operation: RemoveTags, input: *balancerTags}
    update:
      - {fields: [attributes], hook: set_attributes, needs: [allAttributes]}
      - {fields: [securityGroups], set: {operation: SetSecurityGroups, input: *balancer}}
      - {fields: [subnets, subnetMappings, enablePrefixForIPv6SourceNAT], hook: set_subnets}
      - {fields: [ipAddressType], set: {operation: SetIpAddressType, input: *balancer}}
    state: {path: state.code, reason: [state.reason], ready: [active], impaired: [active_impaired], failed: [failed]}
    delete: {operation: DeleteLoadBalancer, input: *balancer, hook: respect_protection, needs: [allAttributes]}
    errors: {notFound: [LoadBalancerNotFound]}
    hooks:
      observe: observe
      provides: {attributes: list of LoadBalancerAttribute, subnetMappings: list of SubnetMapping}
      adjust: check_subnets
      operations: [ModifyLoadBalancerAttributes, SetSubnets]
    cloudFormation:
      type: "AWS::ElasticLoadBalancingV2::LoadBalancer"
      differences:
        - {in: ["ec2:DescribeIpamPools"], because: The kind has no field for IPAM pools.}

  TargetGroup:
    description: A group of targets that a load balancer sends traffic to.
    notes:
      - Tack deregisters only the `targets` that it registered. Those of an Auto Scaling group or the Load Balancer Controller stay, and neither adoption nor `import` lists any. A target that is draining counts as gone.
      - *attributes
      - Removing `healthCheckPath`, `healthCheckIntervalSeconds` or a threshold restores the default of an HTTP group. Removing another setting of the health check is refused, unless it holds that default.
      - A delete waits while a listener or a rule forwards to the group.
      - Repeated creates, draining, and changes to or from a TCP health check are tested on Tack's own extensions of moto.
    identity: [{name: name}]
    arn: targetGroupARN
    uniqueID: targetGroupARN
    create: {operation: CreateTargetGroup, returnsExisting: true}
    read: {operation: DescribeTargetGroups, items: targetGroups, emptyOn: [ValidationError]}
    reads:
      tags: {operation: DescribeTags, input: &groupTags {resourceARNs: observed.targetGroupARN}, items: tagDescriptions.tags}
      allAttributes: {operation: DescribeTargetGroupAttributes, input: &group {targetGroupARN: observed.targetGroupARN}, whenUsed: true}
      health:
        operation: DescribeTargetHealth
        input: *group
        except: [{targetHealth.state: draining}, {targetHealth.reason: Target.NotRegistered}]
        whenUsed: true
    spec:
      name: {read: targetGroupName}
      protocol: {fixed: true}
      protocolVersion: {fixed: true, default: HTTP1, compare: ignoreCase, lateInit: true}
      port: {fixed: true}
      vpcID: {fixed: true, ref: {to: ec2/VPC, value: status.vpcID}}
      healthCheckProtocol: {<<: *varies, default: HTTP}
      healthCheckPort: {<<: *varies, default: traffic-port}
      healthCheckEnabled: {<<: *varies, default: true}
      healthCheckTimeoutSeconds: {<<: *varies, default: 5}
      matcher: {<<: *varies, default: {httpCode: "200"}}
      healthCheckPath: {default: /, lateInit: true}
      healthCheckIntervalSeconds: {default: 30, lateInit: true}
      healthyThresholdCount: {default: 5, lateInit: true}
      unhealthyThresholdCount: {default: 2, lateInit: true}
      targetType: {fixed: true, default: instance, lateInit: true}
      ipAddressType: {fixed: true, default: ipv4, lateInit: true}
      targets:
        type: list of TargetDescription
        description: Targets to register. Those that others register stay.
        read: health.target
        key: [id, port]
        shared: true
        notImported: true
      attributes: {<<: *attributeRules, type: list of TargetGroupAttribute}
      attributes.value: {compare: verbatim}
    status: {loadBalancerARNs: {}}
    tags:
      add: {operation: AddTags, input: *groupTags}
      remove: {operation: RemoveTags, input: *groupTags}
    update:
      - fields:
          - healthCheckProtocol
          - healthCheckPort
          - healthCheckEnabled
          - healthCheckPath
          - healthCheckIntervalSeconds
          - healthCheckTimeoutSeconds
          - healthyThresholdCount
          - unhealthyThresholdCount
          - matcher
        set: {operation: ModifyTargetGroup, input: *group}
        hook: set_health_check
      - {fields: [attributes], hook: set_attributes, needs: [allAttributes]}
      - fields: [targets]
        add: {operation: RegisterTargets, input: &targets {<<: *group, targets: items}}
        remove: {operation: DeregisterTargets, input: *targets}
        # They say how a target is spoken to, and for how long it drains.
        after: [attributes]
    delete:
      operation: DeleteTargetGroup
      input: *group
      blockers:
        load balancer: {read: {operation: DescribeTargetGroups, items: targetGroups}, names: [loadBalancerARNs]}
    errors: {notFound: [TargetGroupNotFound]}
    hooks:
      observe: observe
      provides: {attributes: list of TargetGroupAttribute}
      adjust: complete_targets
      operations: [ModifyTargetGroupAttributes]
    cloudFormation:
      type: "AWS::ElasticLoadBalancingV2::TargetGroup"
      differences:
        - {in: ["secretsmanager:CreateSecret"], because: The kind has no field that makes AWS keep a secret.}

  Listener:
    description: A port on which a load balancer takes connections.
    notes:
      - &actions An action holds only what the spec says, and AWS's defaults. A change from outside is undone, so name the field in `ignore-field-drift` if a deployment tool moves the weights.
      - &secret An OIDC `clientSecret` is plain text in the spec, as in ACK. No plan, Event or status shows it. AWS never returns it, so only an edit of the spec is noticed. Without one, the secret that AWS has is kept.
      - "`certificates` holds the default certificate alone. Further ones that others add stay."
      - A delete takes the listener's rules along, whoever made them.
      - Repeated creates, changes, TLS settings and AWS's spelling of actions are tested on Tack's own extensions of moto.
    identity: [{name: arn, created: listeners.listenerARN}]
    arn: listenerARN
    create: {operation: CreateListener, returnsExisting: true}
    read: {operation: DescribeListeners, items: listeners}
    reads: &readTags
      tags: {operation: DescribeTags, input: &tagged {resourceARNs: id}, items: tagDescriptions.tags}
    list: &listeners
      operation: DescribeListeners
      input: {loadBalancerARN: spec.loadBalancerARN}
      items: listeners
      emptyOn: [LoadBalancerNotFound, ValidationError]
    # The port finds a stranger's. The tag finds ours, even if the port has been edited since the create.
    find: [{<<: *listeners, match: [{path: port, is: spec.port}]}]
    findByOwnerTag: scan
    spec:
      loadBalancerARN: {fixed: true, ref: LoadBalancer}
      port: {}
      protocol: {}
      sslPolicy: {lateInit: true}
      certificates: {}
      certificates.isDefault: {compare: never}
      alpnPolicy: {normalise: without_none}
      mutualAuthentication: {omit: [trustStoreAssociationStatus], default: {mode: "off"}, compare: exact, normalise: without_defaults}
      defaultActions: &actionRules {compare: exact, normalise: plain_actions}
      defaultActions.order: {compare: filled}
      defaultActions.targetGroupARN: {ref: TargetGroup}
      defaultActions.forwardConfig.targetGroups.targetGroupARN: {ref: TargetGroup}
      defaultActions.redirectConfig.query: {compare: verbatim}
      defaultActions.authenticateOIDCConfig.clientSecret: {compare: hidden}
      defaultActions.authenticateOIDCConfig.useExistingClientSecret: {compare: unchecked}
    tags: &tags
      add: {operation: AddTags, input: *tagged}
      remove: {operation: RemoveTags, input: *tagged}
    update:
      # One call, since a protocol has to agree with the certificate and the actions.
      - fields: [port, protocol, sslPolicy, certificates, alpnPolicy, mutualAuthentication, defaultActions]
        set: ModifyListener
        omitToClear: [certificates, alpnPolicy]
        hook: fit_protocol
    delete: {operation: DeleteListener}
    errors: {notFound: [ListenerNotFound, LoadBalancerNotFound]}
    cloudFormation:
      type: "AWS::ElasticLoadBalancingV2::Listener"

  Rule:
    description: A rule by which a listener routes requests.
    notes:
      - *actions
      - *secret
      - A `priority` that another rule holds is reported, and tried again. To swap two, move one to a free priority first.
      - A listener's default rule is no Rule. It is the Listener's `defaultActions`.
      - Each create first reads the tags of the listener's other rules, to find one whose reply was lost.
      - AWS's spelling of actions and conditions is tested on Tack's own extensions of moto.
    identity: [{name: arn, created: rules.ruleARN}]
    arn: ruleARN
    create: {operation: CreateRule, unique: true}
    read: {operation: DescribeRules, items: rules, except: &default [{isDefault: true}]}
    reads: *readTags
    list: &rules
      operation: DescribeRules
      input: {listenerARN: spec.listenerARN}
      items: rules
      except: *default
      emptyOn: [ListenerNotFound, ValidationError]
    find: [{<<: *rules, match: [{path: priority, is: spec.priority}]}]
    findByOwnerTag: scan
    spec:
      listenerARN: {fixed: true, ref: Listener}
      priority: {read: rank}
      conditions: {compare: exact, normalise: typed_conditions}
      conditions.field: {compare: filled}
      conditions.hostHeaderConfig.values: {compare: ignoreCase}
      conditions.httpHeaderConfig.httpHeaderName: {compare: ignoreCase}
      actions: *actionRules
      actions.order: {compare: filled}
      actions.targetGroupARN: {ref: TargetGroup}
      actions.forwardConfig.targetGroups.targetGroupARN: {ref: TargetGroup}
      actions.redirectConfig.query: {compare: verbatim}
      actions.authenticateOIDCConfig.clientSecret: {compare: hidden}
      actions.authenticateOIDCConfig.useExistingClientSecret: {compare: unchecked}
    status: {isDefault: {}}
    tags: *tags
    update:
      - {fields: [conditions, actions], set: ModifyRule}
      - {fields: [priority], hook: set_priority}
    delete: {operation: DeleteRule}
    errors: {notFound: [RuleNotFound, ListenerNotFound]}
    hooks:
      observe: observe
      provides: {listenerARN: string, rank: integer}
      operations: [SetRulePriorities]
    cloudFormation:
      type: "AWS::ElasticLoadBalancingV2::ListenerRule"
      differences:
        - {in: [spec.listenerARN], because: A hook takes it from the rule's own ARN.}
