objects:
  - {apiVersion: v1, kind: Secret, metadata: {name: cache-tokens}, stringData: {first: first-Passw0rd-8c1f, second: second-Passw0rd-77ab}}

read:
  user: {call: describe_users, with: {UserId: reader}, take: "Users[0]"}
  tags: {call: list_tags_for_resource, with: {ResourceName: $status.ackResourceMetadata.arn}, take: TagList}
tags: tags

created:
  user: {AccessString: on ~* -@all +@read, Authentication: {Type: iam}}

drift:
  - {call: modify_user, with: {UserId: reader, AccessString: on ~* +@all, NoPasswordRequired: true}}

fixed:
  - {userName: other}

edits:
  - spec:
      accessString: on ~baskets:* +@read +@write
      engine: valkey
      authenticationMode: null
      passwords: [{name: cache-tokens, key: first}]
      tags: [{key: team, value: payments}]
    shows:
      user: {AccessString: "on ~baskets:* -@all +@read +@write", Engine: valkey, Authentication: {Type: password, PasswordCount: 1}}
  - spec:
      passwords: null
      authenticationMode: {type: password, passwords: [{name: cache-tokens, key: first}, {name: cache-tokens, key: second}]}
      tags: null
    shows: {user.Authentication.PasswordCount: 2}
  - spec: {authenticationMode: null, noPasswordRequired: true}
    shows: {user.Authentication.Type: no-password}

adopt: {userID: reader}
