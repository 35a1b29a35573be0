apiVersion: kms.services.k8s.aws/v1alpha1
kind: Alias
metadata:
  name: customer-data-alias
spec:
  name: alias/customer-data
  targetKeyRef:
    from:
      name: customer-data
