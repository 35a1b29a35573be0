apiVersion: efs.services.k8s.aws/v1alpha1
kind: FileSystem
metadata:
  name: shared-media
spec:
  encrypted: true
  throughputMode: elastic
  backupPolicy:
    status: ENABLED
  lifecyclePolicies:
    - transitionToIA: AFTER_30_DAYS
  tags:
    - {key: team, value: storefront}
