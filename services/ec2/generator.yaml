# yaml-language-server: $schema=../../generator/hints.schema.json
format: 2
service: ec2
sdk: 1.291.0
# EC2 uses these on the caller's behalf: for instance profiles, transit gateways, encrypted volumes, flow logs, and
# endpoints with private DNS, in other regions or of service networks.
permissions:
  - iam:CreateServiceLinkedRole
  - iam:PassRole
  - kms:CreateGrant
  - kms:DescribeKey
  - kms:GenerateDataKeyWithoutPlaintext
  - kms:ReEncryptFrom
  - kms:ReEncryptTo
  - logs:CreateLogDelivery
  - logs:DeleteLogDelivery
  - route53:AssociateVPCWithHostedZone
  - s3:GetBucketPolicy
  - s3:PutBucketPolicy
  - vpc-lattice:CreateServiceNetworkVpcEndpointAssociation
  - vpc-lattice:DescribeServiceNetworkVpcEndpointAssociation
  - vpce:AllowMultiRegion

rename:
  ElasticInferenceAccelerator.Type: type_
  IcmpTypeCode.Type: type_
  PrivateDnsNameConfiguration.Type: type_
  RamdiskId: ramDiskID

errors:
  duplicate: [InvalidPermission.Duplicate, RouteAlreadyExists, NetworkAclEntryAlreadyExists]
  missing: [InvalidPermission.NotFound, InvalidRoute.NotFound, InvalidNetworkAclEntry.NotFound, InvalidAssociationID.NotFound, Gateway.NotAttached]
  busy: [DependencyViolation, IncorrectState, "*.InUse", ExistingVpcEndpointConnections, PrefixListVersionMismatch]
  # A role or instance profile that was just created takes a while to be known to EC2.
  retry:
    - "InvalidParameterValue: Invalid IAM Instance Profile"
    - "InvalidParameter: Unable to assume given IAM role"
  terminal: [InvalidParameter, InvalidParameterValue, InvalidParameterCombination, MissingParameter, "*.Malformed", "*.Range", InvalidGroup.Reserved]

shared:
  tags: &tags
    add: {operation: CreateTags, input: {resources: id}}
    remove: {operation: DeleteTags, input: {resources: id}}
  fixed: &fixed {fixed: true}
  createOnly: &createOnly {fixed: true, writeOnly: true}
  vpc: &vpc {fixed: true, ref: VPC}
  off: &off {default: false}
  volatile: &volatile {volatile: true}
  inVPC: &inVPC {path: vpcID, is: id, filter: vpc-id}
  state: &state {name: state, path: status.state}
  interfaces: &interfaces [networkInterfaceID]
  ended: &ended [disassociating, disassociated, failing, failed]

kinds:
  VPC:
    description: A virtual private cloud.
    notes:
      - The first of `cidrBlocks` becomes the primary block, which cannot be removed. With an IPAM pool, write `[]`.
      - Setting an IPv6 field on a VPC without an IPv6 block adds one. A block is never replaced or removed.
      - "`instanceTenancy` can only be changed to `default`."
      - "`disallowSecurityGroupDefaultRules` revokes the rules that the default group starts with. Going back to false restores nothing."
    identity: [{name: vpcID}]
    create: {operation: CreateVpc}
    read: {operation: DescribeVpcs, filter: vpc-id}
    reads:
      dnsSupport: {operation: DescribeVpcAttribute, input: {attribute: {value: enableDnsSupport}}}
      dnsHostnames: {operation: DescribeVpcAttribute, input: {attribute: {value: enableDnsHostnames}}}
      usageMetrics: {operation: DescribeVpcAttribute, input: {attribute: {value: enableNetworkAddressUsageMetrics}}}
      defaultGroup:
        operation: DescribeSecurityGroups
        match: [*inVPC, {path: groupName, is: {value: default}, filter: group-name}]
    findByOwnerTag: filter
    awsManaged: [{isDefault: true}]
    spec:
      cidrBlocks:
        type: list of string
        description: The IPv4 blocks. The first is the primary one.
        required: true
        create: cidrBlock
        read: blocks.cidrBlock
        keep: keep_primary_block
        compare: cidr
        neverCleared: true
      enableDNSSupport: {read: dnsSupport.enableDNSSupport.value, default: true}
      enableDNSHostnames: {read: dnsHostnames.enableDNSHostnames.value, <<: *off}
      enableNetworkAddressUsageMetrics: {read: usageMetrics.enableNetworkAddressUsageMetrics.value, default: false, lateInit: true}
      disallowSecurityGroupDefaultRules:
        description: Revokes the rules that the VPC's default security group starts with.
        read: defaultRulesRevoked
        oneWay: true
      instanceTenancy: {default: default, neverCleared: true, lateInit: true}
      ipv4IPAMPoolID: *createOnly
      ipv4NetmaskLength: *createOnly
      amazonProvidedIPv6CIDRBlock: {read: ipv6.ipv6Pool, trueIf: [Amazon], oneWay: true}
      ipv6CIDRBlock: {writeOnly: true}
      ipv6CIDRBlockNetworkBorderGroup: {writeOnly: true}
      ipv6IPAMPoolID: {writeOnly: true}
      ipv6NetmaskLength: {writeOnly: true}
      ipv6Pool: {writeOnly: true}
    status:
      securityGroupDefaultRulesExist: {read: defaultRulesExist, description: Whether the default security group has a rule that it started with.}
      <<: {cidrBlockAssociationSet, dhcpOptionsID, ipv6CIDRBlockAssociationSet, isDefault, ownerID, state, vpcID}
    columns: [{name: ID, path: status.vpcID}, *state]
    tags: {<<: *tags, resourceType: vpc}
    state:
      path: state
      ready: [available]
      deleting: [deleting]
      impairedIf:
        - {cidrBlockAssociationSet.cidrBlockState.state: [associating, disassociating]}
        - {ipv6CIDRBlockAssociationSet.ipv6CIDRBlockState.state: [associating, disassociating]}
    update:
      - fields: [cidrBlocks]
        add: {operation: AssociateVpcCidrBlock, input: {cidrBlock: item}}
        remove: {operation: DisassociateVpcCidrBlock, input: {associationID: current.associationID}}
        makeRoomOn: [CidrLimitExceeded]
      # Host names need DNS support, so that comes on first and goes off last.
      - {fields: [enableDNSSupport], set: ModifyVpcAttribute, direction: up}
      - {fields: [enableDNSHostnames, enableNetworkAddressUsageMetrics], set: ModifyVpcAttribute, each: true}
      - {fields: [enableDNSSupport], set: ModifyVpcAttribute, direction: down, after: [enableDNSHostnames]}
      - {fields: [instanceTenancy], set: ModifyVpcTenancy}
      - fields: [amazonProvidedIPv6CIDRBlock, ipv6CIDRBlock, ipv6CIDRBlockNetworkBorderGroup, ipv6IPAMPoolID, ipv6NetmaskLength, ipv6Pool]
        hook: add_ipv6_block
        versioned: true
      - {fields: [disallowSecurityGroupDefaultRules], hook: revoke_default_rules}
    delete:
      operation: DeleteVpc
      blockers:
        subnet: {read: {operation: DescribeSubnets, match: [*inVPC]}, names: [subnetID]}
        security group: {read: {operation: DescribeSecurityGroups, match: [*inVPC], except: [{groupName: default}]}, names: [groupID]}
        route table: {read: {operation: DescribeRouteTables, match: [*inVPC], except: [{associations.main: true}]}, names: [routeTableID]}
        network ACL: {read: {operation: DescribeNetworkAcls, match: [*inVPC], except: [{isDefault: true}]}, names: [networkACLID]}
        endpoint: {read: {operation: DescribeVpcEndpoints, match: [*inVPC], except: [{state: deleted}]}, names: [vpcEndpointID]}
        internet gateway:
          read: {operation: DescribeInternetGateways, match: [{path: attachments.vpcID, is: id, filter: attachment.vpc-id}]}
          names: [internetGatewayID]
        egress-only gateway:
          read: {operation: DescribeEgressOnlyInternetGateways, match: [{path: attachments.vpcID, is: id}]}
          names: [egressOnlyInternetGatewayID]
    errors: {notFound: [InvalidVpcID.NotFound]}
    hooks:
      operations: [RevokeSecurityGroupIngress, RevokeSecurityGroupEgress]
      observe: observe
      provides:
        blocks: list of VpcCidrBlockAssociation
        ipv6: list of VpcIpv6CidrBlockAssociation
        defaultRulesExist: boolean
        defaultRulesRevoked: boolean
    cloudFormation:
      differences:
        - in: [spec.cidrBlocks]
          because: The primary block is permanent here too. CloudFormation has a type of its own for the others.

  Subnet:
    description: A subnet of a VPC.
    notes:
      - A subnet has at most one route table. A change of table is one call, so traffic never follows the main table.
      - An endpoint that GuardDuty put into the subnet blocks its deletion, as any network interface does.
    identity: [{name: subnetID}]
    create: {operation: CreateSubnet}
    read: {operation: DescribeSubnets, filter: subnet-id}
    reads:
      tables: {operation: DescribeRouteTables, match: [{path: associations.subnetID, is: id, filter: association.subnet-id}]}
    findByOwnerTag: filter
    awsManaged: [{defaultForAZ: true}]
    spec:
      vpcID: *vpc
      cidrBlock: {fixed: true, compare: cidr}
      availabilityZone: {fixed: true, lateInit: true}
      availabilityZoneID: {fixed: true, yieldsTo: availabilityZone, lateInit: true}
      outpostARN: *fixed
      ipv6Native: {fixed: true, default: false}
      ipv6CIDRBlock:
        read: ipv6CIDRBlockAssociationSet.ipv6CIDRBlock
        except: [{ipv6CIDRBlockState.state: *ended}]
        compare: cidr
      mapPublicIPOnLaunch: *off
      enableDNS64: *off
      # An IPv6-only subnet starts with other values of these and cannot take the usual ones, so they are not enforced.
      assignIPv6AddressOnCreation: {default: false}
      enableResourceNameDNSAAAARecord: {read: privateDNSNameOptionsOnLaunch.enableResourceNameDNSAAAARecord, default: false}
      hostnameType: {read: privateDNSNameOptionsOnLaunch.hostnameType, default: ip-name}
      enableResourceNameDNSARecord: {read: privateDNSNameOptionsOnLaunch.enableResourceNameDNSARecord, <<: *off}
      customerOwnedIPv4Pool:
      routeTables:
        type: list of string
        description: The route table that the subnet uses. With `[]`, it uses the VPC's main table.
        read: tableAssociations.routeTableID
        except: [{associationState.state: *ended}]
        ref: RouteTable
    status:
      <<: {availableIPAddressCount: *volatile, defaultForAZ, enableLniAtDeviceIndex, ipv6CIDRBlockAssociationSet, mapCustomerOwnedIPOnLaunch}
      ownerID:
      privateDNSNameOptionsOnLaunch:
      state:
      subnetID:
    columns: [{name: ID, path: status.subnetID}, *state]
    tags: {<<: *tags, resourceType: subnet}
    state:
      path: state
      ready: [available]
      failed: [unavailable, failed*]
      impairedIf: [{ipv6CIDRBlockAssociationSet.ipv6CIDRBlockState.state: [associating, disassociating]}]
    update:
      # What needs an IPv6 block goes off before the block does, and comes on after it.
      - &needIPv6
        fields: [assignIPv6AddressOnCreation, enableDNS64, enableResourceNameDNSAAAARecord]
        set: ModifySubnetAttribute
        each: true
        members: {enableResourceNameDNSAAAARecord: enableResourceNameDNSAAAARecordOnLaunch}
        direction: down
      - fields: [ipv6CIDRBlock]
        add: {operation: AssociateSubnetCidrBlock, input: {ipv6CIDRBlock: item}}
        remove: {operation: DisassociateSubnetCidrBlock, input: {associationID: current.associationID}}
        removeFirst: true
        hook: change_ipv6_block
      - {<<: *needIPv6, direction: up, after: [ipv6CIDRBlock], hook: once_block_is_there}
      - fields: [mapPublicIPOnLaunch, hostnameType, enableResourceNameDNSARecord]
        set: ModifySubnetAttribute
        each: true
        members:
          hostnameType: privateDNSHostnameTypeOnLaunch
          enableResourceNameDNSARecord: enableResourceNameDNSARecordOnLaunch
      - fields: [customerOwnedIPv4Pool]
        set: {operation: ModifySubnetAttribute, input: {mapCustomerOwnedIPOnLaunch: true}}
        clear: {operation: ModifySubnetAttribute, input: {mapCustomerOwnedIPOnLaunch: false}}
      - fields: [routeTables]
        add: &associate {operation: AssociateRouteTable, input: {routeTableID: item}}
        swap: &swapTable {operation: ReplaceRouteTableAssociation, input: {associationID: current.routeTableAssociationID, routeTableID: item}}
        remove: &disassociate {operation: DisassociateRouteTable, input: {associationID: current.routeTableAssociationID}}
    delete:
      operation: DeleteSubnet
      blockers:
        network interface: {read: {operation: DescribeNetworkInterfaces, match: [{path: subnetID, is: id, filter: subnet-id}]}, names: *interfaces}
    errors: {notFound: [InvalidSubnetID.NotFound]}
    hooks: {observe: own_associations, provides: {tableAssociations: list of RouteTableAssociation}}

  RouteTable:
    description: A route table of a VPC.
    notes:
      - Routes that AWS makes are left alone, in the table and in the spec. These are local, propagated, gateway endpoint and VPC Lattice routes.
      - A route to one of the VPC's own blocks redirects the local route. Removing it makes that route local again.
      - Other routes that an AWS service adds, to an interface of its own, look like any route. If `routes` is set, list them there or name it in `shared-fields`, or they are deleted.
      - A table that is still associated is not deleted, and its associations are named.
    identity: [{name: routeTableID}]
    create: {operation: CreateRouteTable}
    read: {operation: DescribeRouteTables, filter: route-table-id}
    findByOwnerTag: filter
    awsManaged: [{associations.main: true}]
    spec:
      vpcID: *vpc
      routes:
        type: list of CreateRouteRequest
        description: The routes, each with one destination and one target. While this is set, any other is deleted.
        omit: [dryRun, routeTableID]
        key: [destinationCIDRBlock, destinationIPv6CIDRBlock, destinationPrefixListID]
        except:
          - {gatewayID: [local, VpcLattice]}
          - {origin: [EnableVgwRoutePropagation, Advertisement]}
          - {destinationPrefixListID: pl-*, gatewayID: vpce-*}
        normalise: one_target
      routes.destinationCIDRBlock: {compare: cidr}
      routes.destinationIPv6CIDRBlock: {compare: cidr}
      routes.gatewayID: {ref: InternetGateway}
      routes.natGatewayID: {ref: NATGateway}
      routes.egressOnlyInternetGatewayID: {ref: EgressOnlyInternetGateway}
      routes.transitGatewayID: {ref: TransitGateway}
      routes.vpcEndpointID: {ref: VPCEndpoint}
      routes.vpcPeeringConnectionID: {ref: VPCPeeringConnection}
    status: {associations, ownerID, propagatingVGWs, routeStatuses: routes, routeTableID}
    tags: {<<: *tags, resourceType: route-table}
    update:
      - fields: [routes]
        add: CreateRoute
        replace: ReplaceRoute
        remove: DeleteRoute
        makeRoomOn: [RouteLimitExceeded]
        hook: redirect_local_routes
    delete:
      operation: DeleteRouteTable
      blockers:
        its association with: {read: {operation: DescribeRouteTables}, names: [associations.subnetID, associations.gatewayID]}
    errors: {notFound: [InvalidRouteTableID.NotFound]}

  InternetGateway:
    description: An internet gateway, and its attachment to a VPC.
    notes:
      - To move a gateway that has an edge association to another VPC, remove the association in one edit, and add the new one in the next.
      - While the VPC has public addresses, the gateway is not deleted and keeps its attachment and its edge association.
    identity: [{name: internetGatewayID}]
    create: {operation: CreateInternetGateway}
    read: {operation: DescribeInternetGateways, filter: internet-gateway-id}
    reads:
      tables: {operation: DescribeRouteTables, match: [{path: associations.gatewayID, is: id, filter: association.gateway-id}]}
    findByOwnerTag: filter
    spec:
      vpc:
        type: string
        description: The VPC that the gateway is attached to. Removing this detaches it.
        read: attachments.vpcID
        except: [{state: [detaching, detached]}]
        ref: VPC
      routeTables:
        type: list of string
        description: The route table for traffic that comes in through the gateway.
        read: tableAssociations.routeTableID
        except: [{associationState.state: *ended}]
        ref: RouteTable
    status: {attachments, internetGatewayID, ownerID}
    tags: {<<: *tags, resourceType: internet-gateway}
    update:
      # An edge association belongs to the VPC, so it goes before the gateway leaves, and comes after it has arrived.
      - &edge
        fields: [routeTables]
        direction: down
        add: {<<: *associate, input: {routeTableID: item, gatewayID: id}}
        swap: *swapTable
        remove: *disassociate
      - fields: [vpc]
        add: {operation: AttachInternetGateway, input: {vpcID: item}}
        remove: {operation: DetachInternetGateway, input: {vpcID: item}}
        removeFirst: true
      - {<<: *edge, direction: up, after: [vpc]}
    delete:
      operation: DeleteInternetGateway
      blockers:
        the public address of:
          read:
            operation: DescribeNetworkInterfaces
            match: [{path: vpcID, is: observed.attachments.vpcID, filter: vpc-id}]
            except: [{association.publicIP: null}]
          names: *interfaces
      drain: [routeTables, vpc]
    errors: {notFound: [InvalidInternetGatewayID.NotFound]}
    hooks: {observe: own_associations, provides: {tableAssociations: list of RouteTableAssociation}}

  EgressOnlyInternetGateway:
    description: A gateway for outbound IPv6 traffic.
    identity: [{name: id}]
    create: {operation: CreateEgressOnlyInternetGateway}
    read: {operation: DescribeEgressOnlyInternetGateways}
    findByOwnerTag: filter
    spec:
      vpcID: {<<: *vpc, read: attachments.vpcID, locked: true}
    status: {attachments, id: egressOnlyInternetGatewayID}
    tags: {<<: *tags, resourceType: egress-only-internet-gateway}
    delete: {operation: DeleteEgressOnlyInternetGateway}
    errors: {notFound: [InvalidGatewayID.NotFound, InvalidEgressOnlyInternetGatewayId.NotFound]}

  NATGateway:
    description: A NAT gateway.
    notes:
      - A gateway that fails never recovers, so it is created again, with growing pauses. The condition has AWS's reason.
      - Only tags can change. The primary address cannot be replaced, and changing a regional gateway's addresses would cut its connections, so both are refused.
    identity: [{name: natGatewayID}]
    create: {operation: CreateNatGateway}
    read: {operation: DescribeNatGateways, filter: nat-gateway-id}
    findByOwnerTag: filter
    spec:
      allocationID:
        read: natGatewayAddresses.allocationID
        except: [{isPrimary: false}, {availabilityZoneID: "*", isPrimary: null}]
        fixed: true
        ref: ElasticIPAddress
      availabilityMode: {fixed: true, default: zonal}
      availabilityZoneAddresses: *createOnly
      connectivityType: {fixed: true, default: public, lateInit: true}
      subnetID: {fixed: true, ref: Subnet}
      # ACK wrote the VPC into the spec of zonal gateways too, and AWS takes only one of the two.
      vpcID: {<<: *vpc, yieldsTo: subnetID}
    status: {createTime, deleteTime, failureCode, failureMessage, natGatewayAddresses, natGatewayID, provisionedBandwidth, state, vpcID}
    columns: [{name: ID, path: status.natGatewayID}, *state]
    tags: {<<: *tags, resourceType: natgateway}
    state: {path: state, ready: [available], deleting: [deleting], gone: [deleted, failed], reason: [failureCode, failureMessage]}
    delete: {operation: DeleteNatGateway}
    errors: {notFound: [NatGatewayNotFound, InvalidNatGatewayID.NotFound], terminal: [InvalidSubnet]}
    hooks: {adjust: refuse_private_regional}
    cloudFormation:
      differences:
        - in: [spec.availabilityZoneAddresses]
          because: AWS adds addresses by itself, and taking one away cuts its connections.

  ElasticIPAddress:
    description: An Elastic IP address.
    notes:
      - An address that is in use is never disassociated. It is released once it is free.
    identity: [{name: allocationID}]
    create: {operation: AllocateAddress, input: {domain: {value: vpc}}}
    read: {operation: DescribeAddresses, filter: allocation-id}
    findByOwnerTag: filter
    awsManaged: [{serviceManaged: "*"}]
    spec:
      address: {read: publicIP, fixed: true, notImported: true}
      customerOwnedIPv4Pool: *fixed
      networkBorderGroup: {fixed: true, lateInit: true}
      publicIPv4Pool: {fixed: true, default: amazon, omitDefault: true, lateInit: true}
    status: {allocationID, carrierIP, customerOwnedIP, publicIP}
    columns: [{name: ALLOCATION-ID, path: status.allocationID}, {name: PUBLIC-IP, path: status.publicIP}]
    tags: {<<: *tags, resourceType: elastic-ip}
    delete:
      operation: ReleaseAddress
      input: {networkBorderGroup: observed.networkBorderGroup}
      blockers:
        network interface: {read: {operation: DescribeAddresses}, names: *interfaces}
    errors:
      notFound: [InvalidAllocationID.NotFound, InvalidAddress.NotFound, InvalidAddressID.NotFound]
      # That is also the answer while a NAT gateway holds the address.
      busy: [AuthFailure]
    cloudFormation:
      differences:
        - in: [spec.address]
          because: It is the public address that DescribeAddresses returns.
        - in: [spec.publicIPv4Pool]
          because: No call moves an address to another pool.

  DHCPOptions:
    description: A set of DHCP options, and the VPCs that use it.
    notes:
      - A VPC that leaves the set, also when the set is deleted, is left with no options.
    identity: [{name: dhcpOptionsID}]
    create: {operation: CreateDhcpOptions}
    read: {operation: DescribeDhcpOptions, filter: dhcp-options-id}
    reads:
      vpcs: {operation: DescribeVpcs, match: [{path: dhcpOptionsID, is: id, filter: dhcp-options-id}]}
    findByOwnerTag: filter
    awsManaged: [{dhcpConfigurations.values.value: ["*.compute.internal", ec2.internal], tags.key: null}]
    spec:
      dhcpConfigurations: *fixed
      dhcpConfigurations.values: {compare: commaList}
      vpc: {type: list of string, description: The VPCs that use the options., read: vpcs.vpcID, ref: VPC}
    status: {dhcpOptionsID, ownerID}
    tags: {<<: *tags, resourceType: dhcp-options}
    update:
      - fields: [vpc]
        add: {operation: AssociateDhcpOptions, input: {vpcID: item}}
        remove: {operation: AssociateDhcpOptions, input: {vpcID: item, dhcpOptionsID: {value: default}}}
    delete: {operation: DeleteDhcpOptions, drain: [vpc]}
    errors: {notFound: [InvalidDhcpOptionID.NotFound, InvalidDhcpOptionsID.NotFound], missing: [InvalidVpcID.NotFound]}

  SecurityGroup:
    description: A security group and its rules.
    notes:
      - Without `egressRules`, a new group has no outbound traffic, because the rule that AWS starts it with is revoked. Write `[]` to keep it so.
      - Rules that the AWS Load Balancer Controller or Kubernetes' own NLB support marks as its own are never revoked.
      - Rules are compared one source at a time, so an edit touches only the rules that change. A pair that names no group means the group itself.
      - "`groupName` works only in a default VPC, and AWS returns an ID for it. It counts only beside `groupID`, and is refused alone."
      - A group that is in use is not deleted, and keeps its rules.
    identity: [{name: id}]
    create: {operation: CreateSecurityGroup, unique: true, startsEmpty: true}
    read: {operation: DescribeSecurityGroups, filter: group-id}
    reads:
      rules: {operation: DescribeSecurityGroupRules, match: [{path: groupID, is: id, filter: group-id}]}
    findByOwnerTag: filter
    find:
      - operation: DescribeSecurityGroups
        match: [{path: groupName, is: spec.name, filter: group-name}, {path: vpcID, is: spec.vpcID, filter: vpc-id}]
    awsManaged: [{groupName: [default, eks-cluster-sg-*]}]
    spec:
      name: {create: groupName, fixed: true}
      description: *fixed
      vpcID: *vpc
      ingressRules: &rules
        description: The inbound rules. While this is set, any other is revoked.
        read: ipPermissions
        normalise: one_source_each
        key: [ipProtocol, fromPort, toPort, ipRanges.cidrIP, ipv6Ranges.cidrIPv6, prefixListIDs.prefixListID, userIDGroupPairs.groupID]
        compare: exact
        marks:
          - ipRanges.description: &balancerMarks [elbv2.k8s.aws/*, kubernetes.io/rule/nlb/*]
          - ipv6Ranges.description: *balancerMarks
          - prefixListIDs.description: *balancerMarks
          - userIDGroupPairs.description: *balancerMarks
      ingressRules.userIDGroupPairs.groupID: &peer {ref: {to: SecurityGroup, deferred: true}}
      ingressRules.userIDGroupPairs.userID: &derived {compare: unchecked}
      ingressRules.userIDGroupPairs.vpcID: {ref: VPC}
      egressRules:
        <<: *rules
        description: The outbound rules. While this is set, any other is revoked.
        read: ipPermissionsEgress
        exclusive: true
        initial: [{ipProtocol: "-1", ipRanges: [{cidrIP: 0.0.0.0/0}]}]
      egressRules.userIDGroupPairs.groupID: *peer
      egressRules.userIDGroupPairs.userID: *derived
      egressRules.userIDGroupPairs.vpcID: {ref: VPC}
    status:
      id: groupID
      rules: {omit: [groupID, groupOwnerID, securityGroupRuleARN]}
    columns: [{name: ID, path: status.id}]
    tags: {<<: *tags, resourceType: security-group}
    update:
      - fields: [ingressRules]
        add: {operation: AuthorizeSecurityGroupIngress, input: &permissions {ipPermissions: items}}
        replace: {operation: UpdateSecurityGroupRuleDescriptionsIngress, input: *permissions}
        remove: {operation: RevokeSecurityGroupIngress, input: *permissions}
        makeRoomOn: [RulesPerSecurityGroupLimitExceeded]
        hook: name_as_stored
      - fields: [egressRules]
        add: {operation: AuthorizeSecurityGroupEgress, input: *permissions}
        replace: {operation: UpdateSecurityGroupRuleDescriptionsEgress, input: *permissions}
        remove: {operation: RevokeSecurityGroupEgress, input: *permissions}
        makeRoomOn: [RulesPerSecurityGroupLimitExceeded]
        hook: name_as_stored
    delete:
      operation: DeleteSecurityGroup
      blockers:
        network interface: {read: {operation: DescribeNetworkInterfaces, match: [{path: groups.groupID, is: id, filter: group-id}]}, names: *interfaces}
        an inbound rule of:
          read: {operation: DescribeSecurityGroups, match: [{path: ipPermissions.userIDGroupPairs.groupID, is: id, filter: ip-permission.group-id}]}
          names: [groupID]
        an outbound rule of:
          read:
            operation: DescribeSecurityGroups
            match: [{path: ipPermissionsEgress.userIDGroupPairs.groupID, is: id, filter: egress.ip-permission.group-id}]
          names: [groupID]
    errors: {notFound: [InvalidGroup.NotFound, InvalidSecurityGroupID.NotFound]}

  NetworkACL:
    description: A network ACL, its entries, and the subnets that use it.
    notes:
      - The deny entries that AWS adds, from number 32767 up, are left alone.
      - Subnets are moved to the ACL only once its entries are in place. A subnet that leaves, also when the ACL is deleted, returns to the VPC's default ACL.
      - An association is known by its subnet, since each move changes its ID. One with only `networkACLAssociationID` is refused.
    identity: [{name: id}]
    create: {operation: CreateNetworkAcl}
    read: {operation: DescribeNetworkAcls, filter: network-acl-id}
    reads:
      neighbours: {operation: DescribeNetworkAcls, match: [{<<: *inVPC, is: observed.vpcID}]}
    findByOwnerTag: filter
    awsManaged: [{isDefault: true}]
    spec:
      vpcID: *vpc
      entries:
        key: [egress, ruleNumber]
        except: [{ruleNumber: [32767, 32768]}]
        normalise: meaningful_parts
        compare: exact
      entries.cidrBlock: {compare: cidr}
      entries.ipv6CIDRBlock: {compare: cidr}
      entries.protocol: {compare: protocol}
      associations: {key: [subnetID], default: []}
      associations.subnetID: {ref: Subnet}
      associations.networkACLAssociationID: {compare: never}
      associations.networkACLID: {compare: never}
    status: {id: networkACLID, isDefault, ownerID}
    tags: {<<: *tags, resourceType: network-acl}
    update:
      - fields: [entries]
        add: CreateNetworkAclEntry
        replace: ReplaceNetworkAclEntry
        remove: DeleteNetworkAclEntry
        makeRoomOn: [NetworkAclEntryLimitExceeded]
      - {fields: [associations], hook: move_subnets, needs: [neighbours], after: [entries]}
    delete: {operation: DeleteNetworkAcl, drain: [associations]}
    errors: {notFound: [InvalidNetworkAclID.NotFound]}
    hooks: {operations: [ReplaceNetworkAclAssociation]}

  ManagedPrefixList:
    description: A named list of CIDR blocks.
    notes:
      - Entries change a hundred at a time. The list grows before they do, and shrinks after.
    identity: [{name: id}]
    create: {operation: CreateManagedPrefixList, hook: first_entries}
    read: {operation: DescribeManagedPrefixLists, filter: prefix-list-id}
    reads:
      entries: {operation: GetManagedPrefixListEntries}
    list: {operation: DescribeManagedPrefixLists, except: [{ownerID: AWS}]}
    findByOwnerTag: scan
    spec:
      name: {create: prefixListName}
      addressFamily: *fixed
      maxEntries:
      entries: {key: [cidr], compare: exact}
      entries.cidr: {compare: cidr}
    status: {id: prefixListID, ownerID, state, stateMessage, version}
    columns: [{name: ID, path: status.id}, {name: STATE, path: status.state}, {name: VERSION, path: status.version}]
    tags: {<<: *tags, resourceType: prefix-list}
    state:
      path: state
      # A failed change leaves the list as it was. The difference that remains is what gets reported.
      ready: [create-complete, modify-complete, restore-complete, modify-failed, restore-failed]
      failed: [create-failed, delete-failed]
      deleting: [delete-in-progress]
      gone: [delete-complete]
      reason: [stateMessage]
    oneAtATime: true
    update:
      - {fields: [name], set: ModifyManagedPrefixList}
      - {fields: [maxEntries], set: ModifyManagedPrefixList, direction: up}
      - fields: [entries]
        set: {operation: ModifyManagedPrefixList, input: {currentVersion: observed.version}}
        members: {entries: {add: addEntries, remove: removeEntries, limit: 100}}
        after: [maxEntries]
        versioned: true
      - {fields: [maxEntries], set: ModifyManagedPrefixList, direction: down, after: [entries]}
    delete:
      operation: DeleteManagedPrefixList
      blockers:
        its use in: {read: {operation: GetManagedPrefixListAssociations}, names: [resourceID]}
    errors: {notFound: [InvalidPrefixListID.NotFound], terminal: [PrefixListMaxEntriesExceeded]}
    cloudFormation:
      type: AWS::EC2::PrefixList
      differences:
        - in: [spec.addressFamily]
          because: ModifyManagedPrefixList has no member for it.

  VPCEndpoint:
    description: An endpoint by which a VPC reaches a service privately.
    identity: [{name: vpcEndpointID}]
    create: {operation: CreateVpcEndpoint}
    read: {operation: DescribeVpcEndpoints, filter: vpc-endpoint-id}
    findByOwnerTag: filter
    awsManaged: [{requesterManaged: true}]
    spec:
      vpcID: *vpc
      serviceName: {fixed: true, ref: {to: VPCEndpointServiceConfiguration, value: status.serviceName}}
      serviceNetworkARN: {fixed: true, locked: true}
      serviceRegion: {fixed: true, locked: true}
      vpcEndpointType: {fixed: true, default: Gateway, compare: ignoreCase, lateInit: true}
      subnetIDs: {ref: Subnet}
      routeTableIDs: {ref: RouteTable}
      # An interface endpoint must have a group.
      securityGroupIDs: {read: groups.groupID, neverCleared: true, ref: SecurityGroup}
      policyDocument: {compare: policy, lateInit: true}
      privateDNSEnabled: {default: false}
      ipAddressType: {default: ipv4, lateInit: true}
      dnsOptions: {lateInit: true}
      dnsOptions.privateDNSPreference: *fixed
      dnsOptions.privateDNSSpecifiedDomains: *fixed
    status: {creationTimestamp, dnsEntries, groups, lastError, networkInterfaceIDs, ownerID, requesterManaged, state, vpcEndpointID}
    columns: [{name: ID, path: status.vpcEndpointID}, *state]
    tags: {<<: *tags, resourceType: vpc-endpoint}
    state:
      path: state
      ready: [available]
      impaired: [partial]
      failed: [failed, rejected, expired]
      deleting: [deleting]
      gone: [deleted]
      reason: [lastError.code, lastError.message]
    oneAtATime: true
    update:
      - fields: [subnetIDs, routeTableIDs, securityGroupIDs, privateDNSEnabled, ipAddressType, dnsOptions]
        set: ModifyVpcEndpoint
        hook: keep_resolver_option
        members:
          subnetIDs: &subnetChanges {add: addSubnetIDs, remove: removeSubnetIDs}
          routeTableIDs: {add: addRouteTableIDs, remove: removeRouteTableIDs}
          securityGroupIDs: {add: addSecurityGroupIDs, remove: removeSecurityGroupIDs}
      - {fields: [policyDocument], set: ModifyVpcEndpoint, clear: {operation: ModifyVpcEndpoint, input: {resetPolicy: true}}}
    delete: {operation: DeleteVpcEndpoints}
    errors:
      notFound: [InvalidVpcEndpointId.NotFound, InvalidVpcEndpoint.NotFound]
      terminal: [InvalidServiceName, InvalidPolicyDocument, DuplicateSubnetsInSameZone]

  VPCEndpointServiceConfiguration:
    description: A service that other VPCs can reach through endpoints.
    notes:
      - A service that consumers are connected to is not deleted, and their endpoints are named. None is ever rejected.
    identity: [{name: serviceID}]
    create: {operation: CreateVpcEndpointServiceConfiguration}
    read: {operation: DescribeVpcEndpointServiceConfigurations, filter: service-id}
    reads:
      permissions: {operation: DescribeVpcEndpointServicePermissions}
    findByOwnerTag: filter
    spec:
      acceptanceRequired: {default: true, lateInit: true}
      gatewayLoadBalancerARNs: &balancers {ref: elbv2/LoadBalancer}
      networkLoadBalancerARNs: *balancers
      privateDNSName:
      supportedIPAddressTypes: {neverCleared: true}
      supportedRegions:
        read: supportedRegions.region
        except: [{serviceState: [Deleting, Deleted, Failed, Closed]}]
        keep: keep_own_region
        lateInit: true
      allowedPrincipals:
        type: list of string
        description: The ARNs of the principals that may connect, or `*`. While this is set, any other is removed.
        read: permissions.principal
    status:
      <<: {availabilityZones, baseEndpointDNSNames, managesVPCEndpoints, payerResponsibility, privateDNSNameConfiguration}
      serviceID:
      serviceName:
      serviceState:
      serviceType:
    columns: [{name: ServiceID, path: status.serviceID}, {name: ServiceState, path: status.serviceState}]
    tags: {<<: *tags, resourceType: vpc-endpoint-service}
    state:
      path: serviceState
      ready: [Available]
      impairedIf: [{supportedRegions.serviceState: [Pending, Deleting]}]
      failed: [Failed]
      deleting: [Deleting]
      gone: [Deleted]
    oneAtATime: true
    update:
      - fields: [acceptanceRequired, gatewayLoadBalancerARNs, networkLoadBalancerARNs, supportedIPAddressTypes, supportedRegions]
        set: ModifyVpcEndpointServiceConfiguration
        members:
          gatewayLoadBalancerARNs: {add: addGatewayLoadBalancerARNs, remove: removeGatewayLoadBalancerARNs}
          networkLoadBalancerARNs: {add: addNetworkLoadBalancerARNs, remove: removeNetworkLoadBalancerARNs}
          supportedIPAddressTypes: {add: addSupportedIPAddressTypes, remove: removeSupportedIPAddressTypes}
          supportedRegions: {add: addSupportedRegions, remove: removeSupportedRegions}
      - fields: [privateDNSName]
        set: ModifyVpcEndpointServiceConfiguration
        clear: {operation: ModifyVpcEndpointServiceConfiguration, input: {removePrivateDNSName: true}}
      - fields: [allowedPrincipals]
        set: ModifyVpcEndpointServicePermissions
        members: {allowedPrincipals: {add: addAllowedPrincipals, remove: removeAllowedPrincipals}}
    delete:
      operation: DeleteVpcEndpointServiceConfigurations
      blockers:
        endpoint:
          read:
            operation: DescribeVpcEndpointConnections
            match: [{path: serviceID, is: id, filter: service-id}]
            except: [{vpcEndpointState: [deleted, rejected]}]
          names: [vpcEndpointID]
    errors: {notFound: [InvalidVpcEndpointServiceId.NotFound, InvalidVpcEndpointService.NotFound]}
    cloudFormation:
      differences:
        - in: [cloudwatch:*]
          because: They serve Contributor Insights, for which the kind has no field.

  VPCPeeringConnection:
    description: A connection between two VPCs.
    notes:
      - Across accounts or regions, the other side adopts the connection by its ID and sets `acceptRequest` there. Each side can set only its own options.
      - Accepting cannot be undone, so `acceptRequest` false means only that this object does not accept.
    identity: [{name: vpcPeeringConnectionID}]
    create: {operation: CreateVpcPeeringConnection}
    read: {operation: DescribeVpcPeeringConnections, filter: vpc-peering-connection-id}
    findByOwnerTag: filter
    spec:
      vpcID: {<<: *vpc, read: requesterVPCInfo.vpcID}
      peerVPCID: {<<: *vpc, read: accepterVPCInfo.vpcID}
      peerOwnerID: {read: accepterVPCInfo.ownerID, fixed: true, lateInit: true}
      peerRegion: {read: accepterVPCInfo.region, fixed: true}
      acceptRequest:
        description: Accepts the connection, which only the peer's account and region can do.
        read: status.code
        trueIf: [provisioning, active]
        oneWay: true
      requesterPeeringConnectionOptions: &options
        type: PeeringConnectionOptionsRequest
        notAtCreate: true
        read: requesterVPCInfo.peeringOptions
        default: {allowDNSResolutionFromRemoteVPC: false}
      accepterPeeringConnectionOptions: {<<: *options, read: accepterVPCInfo.peeringOptions}
    status: {accepterVPCInfo, expirationTime, requesterVPCInfo, status, vpcPeeringConnectionID}
    columns: [{name: ID, path: status.vpcPeeringConnectionID}, {name: state, path: status.status.code}]
    tags: {<<: *tags, resourceType: vpc-peering-connection}
    state:
      path: status.code
      ready: [active]
      impaired: [pending-acceptance]
      ended: [rejected, expired]
      deleting: [deleting]
      gone: [deleted, failed]
      reason: [status.message]
    oneAtATime: true
    update:
      - {fields: [acceptRequest], set: AcceptVpcPeeringConnection}
      - fields: [requesterPeeringConnectionOptions, accepterPeeringConnectionOptions]
        set: ModifyVpcPeeringConnectionOptions
        each: true
        hook: once_active
    delete: {operation: DeleteVpcPeeringConnection}
    errors: {notFound: [InvalidVpcPeeringConnectionID.NotFound], busy: [InvalidStateTransition]}
    cloudFormation:
      differences:
        - in: [sts:AssumeRole]
          because: The other account accepts with an object of its own.

  TransitGateway:
    description: A transit gateway.
    notes:
      - Once default association or propagation is off, EC2 turns it on only for a named route table. Do that in EC2, and then in the spec.
    identity: [{name: transitGatewayID}]
    create: {operation: CreateTransitGateway}
    read: {operation: DescribeTransitGateways, filter: transit-gateway-id}
    findByOwnerTag: filter
    spec:
      description: {default: ""}
      options: {lateInit: true}
      options.autoAcceptSharedAttachments: &disabled {default: disable}
      options.securityGroupReferencingSupport: *disabled
      options.defaultRouteTableAssociation: &defaultTable {default: enable, neverCleared: true}
      options.defaultRouteTablePropagation: *defaultTable
      options.dnsSupport: &enabled {default: enable}
      options.vpnECMPSupport: *enabled
      options.multicastSupport: {<<: *disabled, fixed: true}
      options.transitGatewayCIDRBlocks: {compare: cidr}
    status: {creationTime, ownerID, state, transitGatewayID}
    columns: [{name: ID, path: status.transitGatewayID}, *state]
    tags: {<<: *tags, resourceType: transit-gateway}
    state: {path: state, ready: [available], deleting: [deleting], gone: [deleted]}
    oneAtATime: true
    update:
      - fields: [description, options.amazonSideASN, options.autoAcceptSharedAttachments, options.dnsSupport,
          options.securityGroupReferencingSupport, options.transitGatewayCIDRBlocks, options.vpnECMPSupport]
        set: ModifyTransitGateway
        members:
          options.transitGatewayCIDRBlocks: {add: options.addTransitGatewayCIDRBlocks, remove: options.removeTransitGatewayCIDRBlocks}
      - {fields: [options.defaultRouteTableAssociation, options.defaultRouteTablePropagation], set: ModifyTransitGateway}
    delete:
      operation: DeleteTransitGateway
      blockers:
        attachment:
          read:
            operation: DescribeTransitGatewayAttachments
            match: [{path: transitGatewayID, is: id, filter: transit-gateway-id}]
            except: [{state: [deleted, failed, rejected]}]
          names: [transitGatewayAttachmentID]
    errors: {notFound: [InvalidTransitGatewayID.NotFound]}

  TransitGatewayVPCAttachment:
    description: The attachment of a VPC to a transit gateway.
    notes:
      - An attachment to another account's gateway waits until that account accepts it.
    identity: [{name: id}]
    create: {operation: CreateTransitGatewayVpcAttachment, unique: true}
    read: {operation: DescribeTransitGatewayVpcAttachments, filter: transit-gateway-attachment-id}
    findByOwnerTag: scan
    find:
      - operation: DescribeTransitGatewayVpcAttachments
        match:
          - {path: vpcID, is: spec.vpcID, filter: vpc-id}
          - {path: transitGatewayID, is: spec.transitGatewayID, filter: transit-gateway-id}
    spec:
      transitGatewayID: {fixed: true, ref: TransitGateway}
      vpcID: *vpc
      subnetIDs: {neverCleared: true, ref: Subnet}
      options: {lateInit: true}
      options.applianceModeSupport: *disabled
      options.dnsSupport: *enabled
      options.ipv6Support: *disabled
      options.securityGroupReferencingSupport: *enabled
    status: {creationTime, id: transitGatewayAttachmentID, state, vpcOwnerID}
    columns: [{name: ID, path: status.id}, *state]
    tags: {<<: *tags, resourceType: transit-gateway-attachment}
    state: {path: state, ready: [available], ended: [rejected], deleting: [deleting], gone: [deleted, failed]}
    oneAtATime: true
    update:
      - {fields: [subnetIDs, options], set: ModifyTransitGatewayVpcAttachment, members: {subnetIDs: *subnetChanges}}
    delete: {operation: DeleteTransitGatewayVpcAttachment}
    errors: {notFound: [InvalidTransitGatewayAttachmentID.NotFound]}
    cloudFormation:
      differences:
        - in: [spec.subnetIDs]
          because: CloudFormation changes them too, under AddSubnetIds and RemoveSubnetIds.

  Instance:
    description: One EC2 instance.
    notes:
      - The instance is never started or stopped. An edit that needs it stopped, such as `instanceType`, says so, and is applied once somebody stops it.
      - A terminated instance is replaced by a new one from the spec.
      - Volumes and network interfaces count only at launch, and edits to them are refused.
      - To delete a protected instance, set `disableAPITermination` and `disableAPIStop` to false. That edit is applied even after the object is deleted.
      - Deleting an instance cancels its persistent Spot request, which would launch another.
      - Tack's own tag keys have a colon in place of the slash, which EC2 refuses while tags are in the instance's metadata.
    identity: [{name: instanceID}]
    create: {operation: RunInstances, input: {minCount: 1, maxCount: 1}}
    read: {operation: DescribeInstances, items: reservations.instances, filter: instance-id}
    reads:
      script: {operation: DescribeInstanceAttribute, input: {attribute: {value: userData}}, whenUsed: true}
      termination: {operation: DescribeInstanceAttribute, input: {attribute: {value: disableApiTermination}}}
      stop: {operation: DescribeInstanceAttribute, input: {attribute: {value: disableApiStop}}, whenUsed: true}
      shutdown: {operation: DescribeInstanceAttribute, input: {attribute: {value: instanceInitiatedShutdownBehavior}}, whenUsed: true}
      credits: {operation: DescribeInstanceCreditSpecifications, whenUsed: true, emptyOn: [UnsupportedOperation, InvalidInstanceType*]}
      profiles:
        operation: DescribeIamInstanceProfileAssociations
        match: [{path: instanceID, is: id, filter: instance-id}]
        except: [{state: *ended}]
      spotRequests:
        operation: DescribeSpotInstanceRequests
        match: [{path: spotInstanceRequestID, is: observed.spotInstanceRequestID, filter: spot-instance-request-id}]
    findByOwnerTag: filter
    awsManaged: [{operator.managed: true}]
    spec:
      minCount: &one {type: integer, option: true, notAtCreate: true, description: Has no effect. An object is one instance.}
      maxCount: *one
      imageID: *fixed
      keyName: *fixed
      privateIPAddress: *fixed
      subnetID: {fixed: true, ref: Subnet}
      enclaveOptions: {fixed: true, default: {enabled: false}}
      hibernationOptions: {fixed: true, default: {configured: false}, lateInit: true}
      blockDeviceMappings: *createOnly
      blockDeviceMappings.noDevice: {compare: presence}
      elasticGPUSpecification: *createOnly
      elasticInferenceAccelerators: *createOnly
      instanceMarketOptions: *createOnly
      ipv6AddressCount: *createOnly
      ipv6Addresses: *createOnly
      launchTemplate: *createOnly
      launchTemplate.launchTemplateID: {ref: LaunchTemplate}
      licenseSpecifications: *createOnly
      networkInterfaces: *createOnly
      securityGroups: *createOnly
      securityGroupIDs: {read: securityGroups.groupID, ref: SecurityGroup}
      sourceDestCheckEnabled: {read: sourceDestCheck, default: true, lateInit: true}
      disableAPITermination: {read: termination.disableAPITermination.value, default: false}
      disableAPIStop: {read: stop.disableAPIStop.value, default: false}
      instanceInitiatedShutdownBehavior: {read: shutdown.instanceInitiatedShutdownBehavior.value, default: stop}
      instanceType: {lateInit: true}
      userData: {read: script.userData.value, default: ""}
      ebsOptimized:
      kernelID:
      ramDiskID:
      capacityReservationSpecification: {default: {capacityReservationPreference: open}}
      cpuOptions: {omit: [amdSevSnp]}
      creditSpecification: {read: credits}
      iamInstanceProfile: {normalise: profile_by_name, default: {}}
      maintenanceOptions:
      maintenanceOptions.autoRecovery: {default: default}
      metadataOptions:
      monitoring: {omit: [metricCategoryIDs]}
      monitoring.enabled: {read: monitoring.state, trueIf: [enabled, pending]}
      placement: {omit: [availabilityZoneID, groupID]}
      placement.availabilityZone: *fixed
      placement.hostResourceGroupARN: *fixed
      placement.spreadDomain: *fixed
      privateDNSNameOptions:
    status:
      <<: {amiLaunchIndex, architecture, bootMode, capacityReservationID, elasticGPUAssociations, elasticInferenceAcceleratorAssociations,
        enaSupport, hypervisor, instanceID, instanceLifecycle, ipv6Address, launchTime, licenses, outpostARN, platform, platformDetails,
        privateDNSName, productCodes, publicDNSName, publicIPAddress, rootDeviceName, rootDeviceType, sourceDestCheck,
        spotInstanceRequestID, sriovNetSupport, state, stateReason, stateTransitionReason, tpmSupport, usageOperation,
        usageOperationUpdateTime, virtualizationType, vpcID}
    columns: [{name: ID, path: status.instanceID}, {name: state, path: status.state.name}]
    tags: {<<: *tags, resourceType: instance, noSlash: true}
    state:
      path: state.name
      ready: [running, stopped]
      # On a stopped instance, new options stay pending until it starts.
      impairedIf: [{state.name: running, metadataOptions.state: pending}]
      deleting: [shutting-down]
      gone: [terminated]
      reason: [stateReason.message]
    update:
      - fields: [securityGroupIDs, sourceDestCheckEnabled]
        set: ModifyInstanceAttribute
        each: true
        members: {securityGroupIDs: groups, sourceDestCheckEnabled: sourceDestCheck}
        hook: on_primary_interface
      - fields: [disableAPITermination, disableAPIStop, instanceInitiatedShutdownBehavior, instanceType, userData, ebsOptimized,
          kernelID, ramDiskID]
        set: ModifyInstanceAttribute
        each: true
        members: {kernelID: kernel, ramDiskID: ramdisk}
      - {fields: [capacityReservationSpecification], set: ModifyInstanceCapacityReservationAttributes}
      - {fields: &cpu [cpuOptions.coreCount, cpuOptions.threadsPerCore], set: ModifyInstanceCpuOptions, carry: *cpu}
      - {fields: [cpuOptions.nestedVirtualization], set: ModifyInstanceCpuOptions}
      - fields: [creditSpecification.cpuCredits]
        set: {operation: ModifyInstanceCreditSpecification, input: {instanceCreditSpecifications.instanceID: id}}
        members: {creditSpecification.cpuCredits: instanceCreditSpecifications.cpuCredits}
      - {fields: [iamInstanceProfile], hook: change_profile, needs: [profiles]}
      - {fields: [maintenanceOptions.autoRecovery], set: ModifyInstanceMaintenanceOptions}
      - fields: [metadataOptions.httpEndpoint, metadataOptions.httpProtocolIPv6, metadataOptions.httpPutResponseHopLimit,
          metadataOptions.httpTokens, metadataOptions.instanceMetadataTags]
        set: ModifyInstanceMetadataOptions
      - {fields: [monitoring.enabled], set: MonitorInstances, clear: UnmonitorInstances}
      - {fields: [placement], set: ModifyInstancePlacement}
      - fields: [privateDNSNameOptions]
        set: ModifyPrivateDnsNameOptions
        members: {privateDNSNameOptions.hostnameType: privateDNSHostnameType}
    delete:
      operation: TerminateInstances
      applyFirst: [disableAPITermination, disableAPIStop]
      hook: cancel_spot_request
      needs: [spotRequests]
    errors: {notFound: [InvalidInstanceID.NotFound], busy: [IncorrectInstanceState]}
    hooks:
      operations: [AssociateIamInstanceProfile, ReplaceIamInstanceProfileAssociation, DisassociateIamInstanceProfile,
        CancelSpotInstanceRequests, ModifyNetworkInterfaceAttribute]
    cloudFormation:
      differences:
        - in: [spec.cpuOptions.coreCount, spec.cpuOptions.threadsPerCore]
          because: ModifyInstanceCpuOptions changes them on a stopped instance.
        - in: [spec.elasticInferenceAccelerators, spec.networkInterfaces, spec.securityGroups]
          because: They describe the launch. What the instance has later is changed by others, such as the VPC CNI.
        - in: [ssm:*]
          because: The kind has no field for Systems Manager associations.

  LaunchTemplate:
    description: A launch template. The spec describes its latest version.
    notes:
      - A change of `data` or `versionDescription` makes a version, which inherits nothing. The default version does not follow unless `defaultVersion` says so.
    identity: [{name: id}]
    create: {operation: CreateLaunchTemplate, unique: true}
    read: {operation: DescribeLaunchTemplates}
    reads:
      latest: {operation: DescribeLaunchTemplateVersions, input: {versions: {value: $Latest}}}
    findByOwnerTag: filter
    find:
      - {operation: DescribeLaunchTemplates, match: [{path: launchTemplateName, is: spec.name, filter: launch-template-name}]}
    awsManaged: [{operator.managed: true}, {tags.key: "eks:nodegroup-name"}]
    spec:
      name: {create: launchTemplateName, fixed: true}
      data: {create: launchTemplateData, read: latest.launchTemplateData, compare: exact}
      data.blockDeviceMappings.noDevice: {compare: presence}
      versionDescription: {read: latest.versionDescription, default: ""}
      defaultVersion: {read: defaultVersionNumber, notImported: true, lateInit: true}
    status: {createTime, createdBy, id: launchTemplateID, latestVersion: {read: latest.versionNumber, type: integer}, operator}
    tags: {<<: *tags, resourceType: launch-template}
    update:
      - {fields: &version [data, versionDescription], set: CreateLaunchTemplateVersion, carry: *version, versioned: true}
      - {fields: [defaultVersion], set: ModifyLaunchTemplate, after: *version}
    delete: {operation: DeleteLaunchTemplate}
    errors: {notFound: [InvalidLaunchTemplateId.NotFound, InvalidLaunchTemplateName.NotFoundException]}
    cloudFormation:
      differences:
        - in: [spec.data, spec.versionDescription]
          because: DescribeLaunchTemplateVersions returns them.

  CapacityReservation:
    description: Reserved capacity for EC2 instances.
    notes:
      - A reservation that has expired or was cancelled is never made again, since that would start billing again.
      - During a commitment, AWS's refusal to cancel or shrink is reported. No charge is ever accepted.
    identity: [{name: capacityReservationID}]
    create: {operation: CreateCapacityReservation}
    read: {operation: DescribeCapacityReservations}
    findByOwnerTag: scan
    neverRecreate: true
    awsManaged: [{capacityReservationFleetID: "*"}]
    spec:
      instanceCount: {read: totalInstanceCount}
      endDate:
      endDateType: {default: unlimited, lateInit: true}
      instanceMatchCriteria: {default: open, lateInit: true}
      additionalInfo: {type: string, description: Reserved by AWS for future use., writeOnly: true}
      availabilityZone: *fixed
      availabilityZoneID: {fixed: true, yieldsTo: availabilityZone, lateInit: true}
      commitmentDuration: *createOnly
      deliveryPreference: *fixed
      ebsOptimized: *fixed
      ephemeralStorage: *fixed
      instancePlatform: *fixed
      instanceType: *fixed
      outpostARN: *fixed
      placementGroupARN: *fixed
      # AWS returns when the reservation really began, which is not what was asked for.
      startDate: *createOnly
      tenancy: {fixed: true, default: default, lateInit: true}
    status:
      availableInstanceCount: *volatile
      capacityAllocations: *volatile
      <<: {capacityReservationFleetID, capacityReservationID, commitmentInfo, createDate,
        ownerID, reservationType, state, totalInstanceCount, unusedReservationBillingOwnerID}
    columns:
      - {name: ID, path: status.capacityReservationID}
      - {name: START_DATE, path: spec.startDate}
      - {name: STATE, path: status.state}
    tags: {<<: *tags, resourceType: capacity-reservation}
    state:
      path: state
      ready: [active, scheduled]
      impaired: [delayed, unavailable]
      ended: [failed, payment-failed, unsupported, expired, cancelled]
      deleting: [cancelling]
    update:
      - {fields: [instanceCount, endDate, endDateType, instanceMatchCriteria], set: ModifyCapacityReservation}
      - {fields: [additionalInfo], set: ModifyCapacityReservation}
    delete: {operation: CancelCapacityReservation}
    errors: {notFound: [InvalidCapacityReservationId.NotFound]}

  FlowLog:
    description: A log of the IP traffic of a VPC, subnet, network interface or transit gateway.
    notes:
      - While AWS reports that delivery fails, the object is not Ready and has the reason.
    identity: [{name: flowLogID, created: flowLogIDs}]
    create: {operation: CreateFlowLogs}
    read: {operation: DescribeFlowLogs, filter: flow-log-id}
    findByOwnerTag: filter
    spec:
      resourceID: {type: string, create: resourceIDs, read: resourceID, fixed: true}
      resourceType:
        fixed: true
      deliverLogsPermissionARN: {fixed: true, ref: iam/Role}
      logGroupName: {fixed: true, ref: {to: cloudwatchlogs/LogGroup, value: spec.name}}
      destinationOptions: *fixed
      # AWS returns both for a log group, and takes only one.
      logDestination: {fixed: true, yieldsTo: logGroupName}
      logDestinationType: {fixed: true, default: cloud-watch-logs, lateInit: true}
      logFormat:
        fixed: true
        lateInit: true
        default: >-
          ${version} ${account-id} ${interface-id} ${srcaddr} ${dstaddr} ${srcport} ${dstport} ${protocol} ${packets} ${bytes}
          ${start} ${end} ${action} ${log-status}
      maxAggregationInterval: {fixed: true, default: 600, lateInit: true}
      trafficType: *fixed
    status:
      flowLogID:
      clientToken: {type: string, unused: true}
      unsuccessful: {type: list of UnsuccessfulItem, unused: true}
    tags: {<<: *tags, resourceType: vpc-flow-log}
    state: {path: flowLogStatus, ready: [ACTIVE], impairedIf: [{deliverLogsStatus: FAILED}], reason: [deliverLogsStatus, deliverLogsErrorMessage]}
    delete: {operation: DeleteFlowLogs}
    errors: {notFound: [InvalidFlowLogId.NotFound]}
    hooks: {observe: resource_type, provides: {resourceType: string}}
    cloudFormation:
      differences:
        - in: [autoscaling:DescribeTags, networkmanager:GetCoreNetwork]
          because: The kind has no field for logging tags, and takes no core network.
