# A Network is like EC2's kinds: AWS assigns its ID, and reads share calls. A Role is like IAM's: it has a name, and
# is read singly or in a listing of the whole account. Either may refer to a Network.
name: fake
group: fake.services.k8s.aws
operations:
  CreateNetwork: {purpose: CREATE}
  CreateRole: {purpose: CREATE}
  DescribeNetworks: {purpose: READ_MANY}
  GetRole: {purpose: READ_ONE}
  ListRoles: {purpose: READ_MANY}
  Delete: {purpose: DELETE}
  Modify: {}
  AddRule: {}
  RemoveRule: {}
  Tag: {}
  Untag: {}
kinds:
  - kind: Network
    plural: networks
    spec:
      type: object
      members: &members
        description: {}
        policy: {}
        networkID: {}
        networkRef: {type: object, members: {from: {type: object, members: {name: {}}}}}
        rules: {type: list, item: {}}
        tags: {type: map, item: {}}
    status: {type: object, members: {id: {}}}
    statusFields: [[id, id]]
    identity: [{name: id, status: id, created: id, read: id}]
    references: &references
      - path: networkRef
        fills: networkID
        value: status.id
        target: {group: fake.services.k8s.aws, kind: Network, plural: networks}
    fields:
      - &description {path: description, create: {member: description}, read: {path: description}}
      - &policy {path: policy, clearable: true, default: "", create: {member: policy}, read: {path: policy}}
      - &network {path: networkID, edit: fixed, create: {member: networkID}, read: {path: networkID}}
      - &rules {path: rules, clearable: true, read: {path: rules}}
    create: {call: {operation: CreateNetwork}}
    read:
      call: {operation: DescribeNetworks}
      items: networks
      many: true
      filterMember: filters
      matches: [{path: id, is: {id: id}, filter: id}]
    searches:
      - read:
          call: {operation: DescribeNetworks}
          items: networks
          many: true
          filterMember: filters
          matches: [{path: tags, tag: services.k8s.aws/owner, is: owner, filter: owner}]
        keys: [[id, {item: id}]]
        givesRecord: true
    tags: &tags
      field: tags
      read: tags
      create: tags
      add: {operation: Tag, input: [&id [{member: id}, {id: id}], [{member: tags}, {items: ""}]]}
      remove: {operation: Untag, input: [*id, [{member: keys}, {items: ""}]]}
    routes: &routes
      - fields: [description, policy]
        action:
          set:
            call: {operation: Modify, input: [*id]}
            assignments:
              - {field: description, target: {member: description}}
              - {field: policy, target: {member: policy}}
      - fields: [rules]
        action:
          members:
            add: {operation: AddRule, input: [*id, &rule [{member: rule}, {item: ""}]]}
            remove: {operation: RemoveRule, input: [*id, *rule]}
    delete: &delete {call: {operation: Delete, input: [*id]}}
    errors: &errors
      duplicate: [{code: Duplicate}]
      missing: [{code: NotFound}]
      busy: [{code: InUse}]

  - kind: Role
    plural: roles
    spec: {type: object, members: {<<: *members, name: {}}}
    status: {type: object}
    arn: arn
    identity: [{name: id, field: name, read: id}]
    references: *references
    fields: [{path: name, edit: fixed, create: {member: id}, read: {path: id}}, *description, *policy, *network, *rules]
    uniqueId: {read: serial, created: serial}
    create: {call: {operation: CreateRole}, unique: true}
    read: {call: {operation: GetRole, input: [*id]}, items: role, emptyOn: [{code: NotFound}]}
    bulk: [{read: {call: {operation: ListRoles}, items: roles, many: true}, key: id}]
    tags: *tags
    routes: *routes
    delete: *delete
    errors: *errors
