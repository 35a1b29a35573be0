apiVersion: efs.services.k8s.aws/v1alpha1
kind: MountTarget
metadata:
  name: media-in-zone-a
spec:
  fileSystemRef:
    from: {name: shared-media}
  subnetRef:
    from: {name: private-a}
  securityGroupRefs:
    - from: {name: web}
