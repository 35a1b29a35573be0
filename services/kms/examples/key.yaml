apiVersion: kms.services.k8s.aws/v1alpha1
kind: Key
metadata:
  name: customer-data
  annotations:
    kms.services.k8s.aws/pending-window-in-days: "30"
spec:
  description: Encrypts customers' data
  enableKeyRotation: true
  tags:
    - tagKey: team
      tagValue: platform
