# Two kinds that between them use the engine's mechanisms. A Network is like EC2's kinds: AWS assigns its ID, and it
# is read by filter. A Role is like IAM's: it has a name, and is read singly or in a listing of the whole account.
name: fake
group: fake.services.k8s.aws
operations:
  CreateNetwork: {purpose: CREATE}
  DescribeNetworks: {purpose: READ_MANY, paging: {input: token, output: next}}
  DeleteNetwork: {purpose: DELETE}
  CreateRole: {purpose: CREATE}
  GetRole: {purpose: READ_ONE}
  ListRoles: {purpose: READ_MANY, paging: {input: token, output: next}}
  DeleteRole: {purpose: DELETE}
  ListUsers: {purpose: READ_MANY}
  Modify: {}
  SetPassword: {}
  AddVersion: {}
  AddRule: {}
  RemoveRule: {}
  Tag: {}
  Untag: {}
kinds:
  - kind: Network
    plural: networks
    spec:
      type: object
      members:
        block: {compare: cidr}
        description: {}
        template: {}
        note: {}
        peerID: {}
        peerRef: {type: object, members: {from: {type: object, members: {name: {}}}}}
        password: {type: object, secret: true, members: {name: {}, namespace: {}, key: {}}}
        rules: {type: list, item: {compare: cidr}}
        tags: {type: map, item: {}}
    status: {type: object, members: {id: {}}}
    statusFields: [[id, id]]
    identity: [{name: id, status: id, created: id, read: id}]
    references:
      - {path: peerRef, fills: peerID, value: status.id, target: {group: fake.services.k8s.aws, kind: Network}}
    fields:
      - {path: block, edit: fixed, create: {member: block}, read: {path: block}}
      - {path: description, clearable: true, default: "", create: {member: description}, read: {path: description}}
      - {path: peerID, create: {member: peerID}, read: {path: peerID}}
      - {path: template, read: {path: template}}
      - {path: note, create: {member: note}}
      - {path: password}
      - {path: rules, clearable: true, read: {path: rules}}
    create: {call: {operation: CreateNetwork}}
    read:
      call: {operation: DescribeNetworks}
      items: networks
      many: true
      filterMember: filters
      matches: [{path: id, is: {id: id}, filter: id}]
      emptyOn: [{code: NotFound}]
    searches:
      - read:
          call: {operation: DescribeNetworks}
          items: networks
          many: true
          filterMember: filters
          matches: [{path: tags, tag: services.k8s.aws/owner, is: owner, filter: owner}]
        keys: [[id, {item: id}]]
        givesRecord: true
    tags:
      field: tags
      read: tags
      create: tags
      add: {operation: Tag, input: [&id [{member: id}, {id: id}], [{member: tags}, {items: ""}]]}
      remove: {operation: Untag, input: [*id, [{member: keys}, {items: ""}]]}
    routes:
      - fields: [description, peerID, note]
        action:
          set:
            call: {operation: Modify, input: [*id]}
            assignments:
              - {field: description, target: {member: description}}
              - {field: peerID, target: {member: peerID}}
              - {field: note, target: {member: note}}
      - fields: [password]
        action:
          set:
            call: {operation: SetPassword, input: [*id]}
            assignments: [{field: password, target: {member: password}}]
      - fields: [template]
        versioned: true
        action:
          set:
            call: {operation: AddVersion, input: [*id]}
            assignments: [{field: template, target: {member: template}}]
      - fields: [rules]
        action:
          members:
            add: {operation: AddRule, input: [*id, &rule [{member: rule}, {item: ""}]]}
            remove: {operation: RemoveRule, input: [*id, *rule]}
    delete: {call: {operation: DeleteNetwork, input: [*id]}}
    errors: &errors
      duplicate: [{code: Duplicate}]
      missing: [{code: NotFound}]
      busy: [{code: InUse}]
      terminal: [{code: Invalid}]

  - kind: Role
    plural: roles
    spec:
      type: object
      members:
        name: {}
        description: {}
        policy: {compare: policy}
        size: {type: integer}
        rules: {type: list, item: {}}
        tags: {type: map, item: {}}
    status: {type: object}
    arn: arn
    identity: [{name: name, field: name, read: id}]
    fields:
      - {path: name, edit: fixed, create: {member: id}, read: {path: id}}
      - {path: description, create: {member: description}, read: {path: description}}
      - {path: policy, create: {member: policy}, read: {path: policy}}
      - {path: size, autoscaled: true, create: {member: size}, read: {path: size}}
      - {path: rules, clearable: true, read: {path: rules}, marks: [{"": [{value: balancer/*}]}]}
    uniqueId: {read: serial, created: serial}
    create: {call: {operation: CreateRole}, unique: true}
    read:
      call: {operation: GetRole, input: [&name [{member: id}, {id: name}]]}
      items: role
      emptyOn: [{code: NotFound}]
    bulk: [{read: {call: {operation: ListRoles}, items: roles, many: true}, key: id}]
    tags:
      field: tags
      read: tags
      create: tags
      add: {operation: Tag, input: [*name, [{member: tags}, {items: ""}]]}
      remove: {operation: Untag, input: [*name, [{member: keys}, {items: ""}]]}
    routes:
      - fields: [description, policy, size]
        action:
          set:
            call: {operation: Modify, input: [*name]}
            assignments:
              - {field: description, target: {member: description}}
              - {field: policy, target: {member: policy}}
              - {field: size, target: {member: size}}
      - fields: [rules]
        action:
          members:
            add: {operation: AddRule, input: [*name, *rule]}
            remove: {operation: RemoveRule, input: [*name, *rule]}
            makeRoomOn: [{code: LimitExceeded}]
    delete:
      call: {operation: DeleteRole, input: [*name]}
      drain: [rules]
      data: [[messages, [messages]]]
      blockers: [{read: {name: user, call: {operation: ListUsers, input: [*name]}, items: users, many: true}, names: [""]}]
    errors: *errors
