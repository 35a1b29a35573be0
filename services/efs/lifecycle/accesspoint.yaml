read:
  point: {call: describe_access_points, with: {AccessPointId: $status.accessPointID}, take: "AccessPoints[0]"}
tags: point.Tags

created:
  point:
    PosixUser: {Uid: 1000, Gid: 1000, SecondaryGids: [2000]}
    RootDirectory: {Path: /thumbnails, CreationInfo: {OwnerUid: 1000, Permissions: "0750"}}

drift:
  - {call: untag_resource, with: {ResourceId: $status.accessPointID, TagKeys: [team]}}

fixed:
  - {rootDirectory: {path: /other}}

edits:
  - spec: {tags: [{key: Name, value: thumbnails}]}
  - spec: {tags: null}

adopt: {accessPointID: $status.accessPointID}
