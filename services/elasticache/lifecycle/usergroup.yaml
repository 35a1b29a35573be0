read:
  group: {call: describe_user_groups, with: {UserGroupId: clients}, take: "UserGroups[0]"}
  tags: {call: list_tags_for_resource, with: {ResourceName: $status.ackResourceMetadata.arn}, take: TagList}
tags: tags

created:
  group: {Engine: valkey, UserIds: [reader]}

drift:
  - {call: modify_user_group, with: {UserGroupId: clients, UserIdsToAdd: [default]}}

edits:
  - spec: {engine: redis, userRefs: null, userIDs: [Default], tags: [{key: team, value: payments}]}
    shows:
      group: {Engine: redis, UserIds: [default]}
  - spec: {engine: valkey, userIDs: null, tags: null}
    shows:
      group: {Engine: valkey, UserIds: []}

adopt: {userGroupID: clients}
