apiVersion: efs.services.k8s.aws/v1alpha1
kind: AccessPoint
metadata:
  name: media-thumbnails
spec:
  fileSystemRef:
    from: {name: shared-media}
  posixUser: {uid: 1000, gid: 1000, secondaryGIDs: [2000]}
  rootDirectory:
    path: /thumbnails
    creationInfo: {ownerUID: 1000, ownerGID: 1000, permissions: "0750"}
  tags:
    - {key: team, value: storefront}
