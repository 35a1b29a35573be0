# yaml-language-server: $schema=../../generator/hints.schema.json
format: 2
service: iam
sdk: 1.145.1
permissions: [iam:PassRole]

errors:
  notFound: [NoSuchEntity]
  missing: [NoSuchEntity]
  busy: [DeleteConflict, ConcurrentModification]
  # A principal that was just created takes a while to be known everywhere.
  retry: ["MalformedPolicyDocument: Invalid principal in policy"]
  terminal: [InvalidInput, MalformedPolicyDocument, ValidationError, UnmodifiableEntity]

shared:
  path: &path {default: /, lateInit: true}
  fixedPath: &fixedPath {<<: *path, fixed: true}
  policies: &policies
    policies:
      type: list of string
      description: The ARNs of the managed policies that are attached. While this is set, any other is detached.
      read: attached.policyARN
      # IAM finds policies and roles in any case, and lists them as they were named.
      compare: ignoreCase
      ref: {to: Policy, unite: true}
    inlinePolicies:
      type: map of string
      description: The inline policies, as JSON by name. While this is set, any other is deleted.
      read: inline
      entries: {key: policyName, value: policyDocument}
      encoded: true
      compare: policy
  boundary: &boundary
    permissionsBoundary: {read: permissionsBoundary.permissionsBoundaryARN, compare: ignoreCase, exclusive: true, ref: Policy}
  attachment: &attachment {policyARN: item}
  inline: &inline {policyName: item.key, policyDocument: item.value}
  inlineName: &inlineName {policyName: item.key}
  roles: &roles {operation: ListRoles}
  volatile: &volatile {volatile: true}

kinds:
  Role:
    description: An IAM role, with its attached and inline policies.
    notes:
      - A role that is in an instance profile is not deleted, and keeps its policies, until it has left the profile.
    identity: [{name: name}]
    create: {operation: CreateRole, startsEmpty: true}
    read: {operation: GetRole}
    reads:
      attached: {operation: ListAttachedRolePolicies}
      inlineNames: {operation: ListRolePolicies}
      inline: {operation: GetRolePolicy, each: observed.inlineNames, input: {policyName: item}}
    list: *roles
    bulk:
      - read: *roles
      - read: {operation: GetAccountAuthorizationDetails, input: {filter: {value: Role}}, items: roleDetailList}
        provides: {attached: attachedManagedPolicies, inline: rolePolicyList}
    awsManaged: [{path: [/aws-service-role/*, /aws-reserved/*]}]
    spec:
      <<: [*policies, *boundary]
      name: {create: roleName}
      path: *fixedPath
      assumeRolePolicyDocument: {compare: policy, encoded: true}
      description: {default: ""}
      maxSessionDuration: {default: 3600, lateInit: true}
    status: {createDate, roleID, roleLastUsed: *volatile}
    tags: {add: TagRole, remove: UntagRole}
    update:
      - {fields: [permissionsBoundary], set: PutRolePermissionsBoundary, clear: DeleteRolePermissionsBoundary}
      - fields: [policies]
        after: [permissionsBoundary]
        add: {operation: AttachRolePolicy, input: *attachment}
        remove: {operation: DetachRolePolicy, input: *attachment}
        makeRoomOn: [LimitExceeded]
      - fields: [inlinePolicies]
        after: [permissionsBoundary]
        add: {operation: PutRolePolicy, input: *inline}
        remove: {operation: DeleteRolePolicy, input: *inlineName}
        makeRoomOn: [LimitExceeded]
      - {fields: [assumeRolePolicyDocument], set: UpdateAssumeRolePolicy, members: {assumeRolePolicyDocument: policyDocument}}
      - {fields: [description, maxSessionDuration], set: UpdateRole, carry: [description, maxSessionDuration]}
    delete:
      operation: DeleteRole
      blockers:
        instance profile: {read: {operation: ListInstanceProfilesForRole}, names: [instanceProfileName]}
      drain: [policies, inlinePolicies]

  User:
    description: An IAM user, with its attached and inline policies.
    notes:
      - Credentials and group memberships are never removed. While the user has any, it is not deleted, and they are named.
    identity: [{name: name}]
    create: {operation: CreateUser, startsEmpty: true}
    read: {operation: GetUser}
    reads:
      attached: {operation: ListAttachedUserPolicies}
      inlineNames: {operation: ListUserPolicies}
      inline: {operation: GetUserPolicy, each: observed.inlineNames, input: {policyName: item}}
    list: &users {operation: ListUsers}
    bulk:
      - read: *users
      - read: {operation: GetAccountAuthorizationDetails, input: {filter: {value: User}}, items: userDetailList}
        provides: {attached: attachedManagedPolicies, inline: userPolicyList}
    spec:
      <<: [*policies, *boundary]
      name: {create: userName}
      path: *path
    status: {createDate, passwordLastUsed: *volatile, userID}
    tags: {add: TagUser, remove: UntagUser}
    update:
      - {fields: [permissionsBoundary], set: PutUserPermissionsBoundary, clear: DeleteUserPermissionsBoundary}
      - fields: [policies]
        after: [permissionsBoundary]
        add: {operation: AttachUserPolicy, input: *attachment}
        remove: {operation: DetachUserPolicy, input: *attachment}
        makeRoomOn: [LimitExceeded]
      - fields: [inlinePolicies]
        after: [permissionsBoundary]
        add: {operation: PutUserPolicy, input: *inline}
        remove: {operation: DeleteUserPolicy, input: *inlineName}
        makeRoomOn: [LimitExceeded]
      - {fields: [path], set: UpdateUser, members: {path: newPath}}
    delete:
      operation: DeleteUser
      blockers:
        access key: {read: {operation: ListAccessKeys}, names: [accessKeyID]}
        console password of: {read: {operation: GetLoginProfile, emptyOn: [NoSuchEntity]}, names: [userName]}
        membership of group: {read: {operation: ListGroupsForUser}, names: [groupName]}
        MFA device: {read: {operation: ListMFADevices}, names: [serialNumber]}
        service credential: {read: {operation: ListServiceSpecificCredentials}, names: [serviceSpecificCredentialID]}
        signing certificate: {read: {operation: ListSigningCertificates}, names: [certificateID]}
        SSH key: {read: {operation: ListSSHPublicKeys}, names: [sshPublicKeyID]}
      drain: [policies, inlinePolicies]

  Group:
    description: An IAM group, with its attached and inline policies.
    notes:
      - Groups have no tags, so after the cluster is lost a group has to be adopted again.
    identity: [{name: name}]
    create: {operation: CreateGroup, startsEmpty: true}
    read: {operation: GetGroup, items: group}
    reads:
      attached: {operation: ListAttachedGroupPolicies}
      inlineNames: {operation: ListGroupPolicies}
      inline: {operation: GetGroupPolicy, each: observed.inlineNames, input: {policyName: item}}
    list: {operation: ListGroups}
    bulk:
      - read: {operation: GetAccountAuthorizationDetails, input: {filter: {value: Group}}, items: groupDetailList}
        provides: {attached: attachedManagedPolicies, inline: groupPolicyList}
    spec:
      <<: *policies
      name: {create: groupName}
      path: *path
    status: {createDate, groupID}
    update:
      - fields: [policies]
        add: {operation: AttachGroupPolicy, input: *attachment}
        remove: {operation: DetachGroupPolicy, input: *attachment}
        makeRoomOn: [LimitExceeded]
      - fields: [inlinePolicies]
        add: {operation: PutGroupPolicy, input: *inline}
        remove: {operation: DeleteGroupPolicy, input: *inlineName}
        makeRoomOn: [LimitExceeded]
      - {fields: [path], set: UpdateGroup, members: {path: newPath}}
    delete:
      operation: DeleteGroup
      blockers:
        member: {read: {operation: GetGroup, items: users}, names: [userName]}
      drain: [policies, inlinePolicies]

  Policy:
    description: A customer managed IAM policy.
    notes:
      - Each change of the document makes a version. When there are five, the oldest that is not the default goes first.
      - A policy that is attached, or is a boundary, is not deleted and keeps its versions.
    identity:
      - name: arn
        as: [policyARN]
        arn: {global: true, resource: [{value: policy}, spec.path, spec.name]}
    create: {operation: CreatePolicy}
    read: {operation: GetPolicy}
    reads:
      version: {operation: GetPolicyVersion, input: {versionID: observed.defaultVersionID}}
      versions: {operation: ListPolicyVersions}
    list: {operation: ListPolicies, input: {scope: {value: Local}}}
    spec:
      name: {create: policyName, fixed: true}
      path: *fixedPath
      description: {fixed: true}
      policyDocument: {read: version.document, compare: policy, encoded: true}
    status: {attachmentCount, createDate, defaultVersionID, isAttachable, permissionsBoundaryUsageCount, policyID, updateDate}
    tags: {add: TagPolicy, remove: UntagPolicy}
    update:
      - fields: [policyDocument]
        set: {operation: CreatePolicyVersion, input: {setAsDefault: true}}
        hook: new_version
        needs: [versions]
        versioned: true
    delete:
      operation: DeletePolicy
      blockers:
        its use by: {read: {operation: ListEntitiesForPolicy}, names: [policyRoles.roleName, policyUsers.userName, policyGroups.groupName]}
      hook: drop_old_versions
      needs: [versions]
    hooks: {operations: [DeletePolicyVersion]}

  InstanceProfile:
    description: An IAM instance profile, which gives its role to EC2 instances.
    identity: [{name: name}]
    create: {operation: CreateInstanceProfile, startsEmpty: true}
    read: {operation: GetInstanceProfile}
    list: {operation: ListInstanceProfiles}
    awsManaged: [{instanceProfileName: eks-*-*-*-*-*}]
    spec:
      name: {create: instanceProfileName}
      path: {<<: *fixedPath, locked: true}
      role: {type: string, read: roles.roleName, compare: ignoreCase, ref: Role}
    status: {createDate, instanceProfileID}
    tags: {add: TagInstanceProfile, remove: UntagInstanceProfile}
    update:
      - fields: [role]
        add: {operation: AddRoleToInstanceProfile, input: {roleName: item}}
        remove: {operation: RemoveRoleFromInstanceProfile, input: {roleName: item}}
        removeFirst: true
    delete: {operation: DeleteInstanceProfile, drain: [role]}

  OpenIDConnectProvider:
    description: An OpenID Connect identity provider that IAM trusts.
    identity:
      - name: arn
        as: [openIDConnectProviderARN]
        created: openIDConnectProviderARN
        arn: {global: true, resource: [{value: oidc-provider/}, {from: spec.url, via: withoutScheme}]}
    create: {operation: CreateOpenIDConnectProvider}
    read: {operation: GetOpenIDConnectProvider}
    list: {operation: ListOpenIDConnectProviders}
    spec:
      url: {compare: httpsUrl, fixed: true, locked: true}
      clientIDs: {create: clientIDList}
      thumbprints: {create: thumbprintList, compare: ignoreCase, lateInit: true}
    tags: {add: TagOpenIDConnectProvider, remove: UntagOpenIDConnectProvider}
    update:
      - {fields: [thumbprints], set: UpdateOpenIDConnectProviderThumbprint}
      - fields: [clientIDs]
        add: {operation: AddClientIDToOpenIDConnectProvider, input: {clientID: item}}
        remove: {operation: RemoveClientIDFromOpenIDConnectProvider, input: {clientID: item}}
        makeRoomOn: [LimitExceeded]
    delete: {operation: DeleteOpenIDConnectProvider}
    cloudFormation:
      differences:
        - {in: [sso:ListInstances], because: IAM's documentation of these calls asks for nothing of Identity Center.}

  ServiceLinkedRole:
    description: A role that is linked to an AWS service.
    notes:
      - The role has no owner tag, so after the cluster is lost it has to be adopted again.
      - The deletion is followed to its end. If it fails, the condition has IAM's reason.
    identity: [{name: roleName}]
    uniqueID: roleID
    create: {operation: CreateServiceLinkedRole, unique: true}
    read: {operation: GetRole}
    list: {operation: ListRoles, input: {pathPrefix: {value: /aws-service-role/}}}
    awsManaged: [{customSuffix: null}]
    spec:
      awsServiceName: {fixed: true, locked: true}
      customSuffix: {fixed: true, locked: true}
      description: {default: ""}
    status:
      assumeRolePolicyDocument: {encoded: true}
      <<: {createDate, maxSessionDuration, path, permissionsBoundary, roleID, roleLastUsed: *volatile, roleName, tags}
    update:
      - {fields: [description], set: UpdateRole}
    delete: {operation: DeleteServiceLinkedRole}
    follow:
      id: deletionTaskID
      operation: GetServiceLinkedRoleDeletionStatus
      input: {deletionTaskID: item}
      status: status
      done: [SUCCEEDED]
      failed: [FAILED]
      reason: [reason.reason, reason.roleUsageList.resources]
    hooks:
      operations: [ListRoles]
      identify: identify
      observe: observe
      provides: {awsServiceName: string, customSuffix: string}
    cloudFormation:
      differences:
        - {in: [spec.awsServiceName, spec.customSuffix], because: They follow from the role's path and name.}
